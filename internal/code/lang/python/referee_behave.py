"""A formatter of behave that writes JSON to the gate, whatever outputs the project's settings name."""

import importlib
import os

from behave.formatter.base import StreamOpener  # type: ignore[import-untyped]
from behave.formatter.json import JSONFormatter  # type: ignore[import-untyped]

if "REFEREE_FORK" in os.environ:
    importlib.import_module("referee_fork")


class Report(JSONFormatter):  # type: ignore[misc]
    """Writes to the file in REFEREE_REPORT."""

    def __init__(self, _stream_opener: object, config: object) -> None:
        super().__init__(StreamOpener(os.environ["REFEREE_REPORT"]), config)
