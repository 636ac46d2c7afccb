"""The late-fee command."""

from __future__ import annotations

import argparse

from lending.fees import late_fee


def main(arguments: list[str] | None = None) -> int:
    """Print the fee for the days given."""
    parser = argparse.ArgumentParser(description="Work out a late fee.")
    parser.add_argument("days", type=int)
    print(late_fee(parser.parse_args(arguments).days))
    return 0
