"""A pytest plugin that notes in the JUnit report which scenario a test of pytest-bdd ran."""

from typing import Any


def pytest_bdd_before_scenario(request: Any, feature: Any, scenario: Any) -> None:
    """Note the scenario's file and line."""
    place = f"{feature.filename}:{scenario.line_number}"
    request.node.user_properties.append(("referee.scenario", place))
