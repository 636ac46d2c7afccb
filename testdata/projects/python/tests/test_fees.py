import pytest

from lending.cli import main
from lending.fees import late_fee


@pytest.mark.parametrize(("days", "fee"), [(0, 0), (400, 1000)])
def test_late_fee(days: int, fee: int) -> None:
    assert late_fee(days) == fee


class TestCommand:
    def test_prints_the_fee(self, capsys: pytest.CaptureFixture[str]) -> None:
        assert main(["2"]) == 0
        assert capsys.readouterr().out == "50\n"
