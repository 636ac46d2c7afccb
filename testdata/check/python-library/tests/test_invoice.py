from datetime import date
from decimal import Decimal

import pytest

from invoicing.invoice import Invoice, InvoiceError, Line, export_csv


@pytest.fixture
def invoice():
    return Invoice("INV-0001", date(2024, 1, 1))


class TestLines:
    def test_kept(self, invoice):
        invoice.add_line(Line("pen", Decimal(2)))
        assert [line.name for line in invoice.lines] == ["pen"]

    def test_below_zero(self, invoice):
        with pytest.raises(InvoiceError):
            invoice.add_line(Line("pen", Decimal(-1)))

    def test_full(self, invoice):
        for _ in range(100):
            invoice.add_line(Line("pen", Decimal(1)))
        with pytest.raises(InvoiceError):
            invoice.add_line(Line("pen", Decimal(1)))

    def test_closed(self, invoice):
        invoice.finalize()
        with pytest.raises(InvoiceError):
            invoice.add_line(Line("pen", Decimal(1)))


def test_money(invoice):
    invoice.add_line(Line("pen", Decimal(25), 4))
    assert invoice.subtotal() == 100
    assert invoice.tax() == 19


@pytest.mark.parametrize(("day", "fee"), [(date(2024, 1, 31), 0), (date(2024, 2, 4), 2), (date(2025, 1, 1), 25)])
def test_paying_late(invoice, day, fee):
    assert invoice.late_fee(day) == fee


def test_odd_number():
    with pytest.raises(InvoiceError):
        Invoice("7", date(2024, 1, 1))


def test_export(invoice):
    invoice.add_line(Line("pen", Decimal(2)))
    assert export_csv(invoice) == "pen,2\r\n"
