"""Jobs that need the project's own interpreter.

The first argument names the job. Most read lines and print one line of JSON.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
import warnings


def compile_files(paths: list[str]) -> list[dict[str, object]]:
    """Give the syntax errors. No byte code is written."""
    warnings.simplefilter("ignore")
    problems: list[dict[str, object]] = []
    for path in paths:
        try:
            with open(path, "rb") as source:
                compile(source.read(), path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            problems.append(
                {
                    "path": path,
                    "line": getattr(error, "lineno", 0) or 0,
                    "column": max(getattr(error, "offset", 0) or 0, 0),
                    "code": type(error).__name__,
                    "message": getattr(error, "msg", str(error)),
                }
            )
    return problems


def missing(names: list[str]) -> list[str]:
    """Give the distributions that are not installed."""
    from importlib import metadata

    absent = []
    for name in names:
        try:
            metadata.distribution(name)
        except metadata.PackageNotFoundError:
            absent.append(name)
    return absent


def measure(paths: list[str]) -> list[dict[str, object]]:
    """Give each file's coverage, within the scope that the project's settings give."""
    from fnmatch import fnmatch

    import coverage

    measured = coverage.Coverage()
    measured.load()
    measured.combine()

    def option(name: str) -> list[str]:
        values = measured.get_option(name)
        return values if isinstance(values, list) else []

    def matches(path: str, patterns: list[str]) -> bool:
        whole = os.path.abspath(path)
        return any(
            fnmatch(whole, pattern) or fnmatch(whole, os.path.abspath(pattern))
            for pattern in patterns
        )

    folders = [
        source if os.path.isdir(source) else "*/" + source.replace(".", "/")
        for source in option("run:source") + option("run:source_pkgs")
    ]
    wanted = [folder + end for folder in folders for end in ("/*", ".py")]
    wanted = option("report:include") or wanted or option("run:include") or ["*"]
    # Settings that were copied from another project may name none of this one's code.
    if not any(matches(path, wanted) for path in paths):
        wanted = ["*"]
    omitted = option("run:omit") + option("report:omit")
    files: list[dict[str, object]] = []
    for path in paths:
        if matches(path, wanted) and not matches(path, omitted):
            _, statements, _, missed, _ = measured.analysis2(os.path.abspath(path))
            lines = {**dict.fromkeys(statements, True), **dict.fromkeys(missed, False)}
            covered, total = len(statements) - len(missed), len(statements)
            files.append(
                {"path": path, "covered": covered, "total": total, "lines": lines}
            )
    return files


def call(entry_point: str) -> None:
    """Run a console script as its installed wrapper would."""
    module, _, attributes = entry_point.partition("[")[0].partition(":")
    target = importlib.import_module(module.strip())
    for attribute in attributes.strip().split("."):
        target = getattr(target, attribute)
    sys.argv = sys.argv[2:]
    sys.exit(target())  # type: ignore[operator]


if __name__ == "__main__":
    if sys.argv[1] == "call":
        call(sys.argv[2])
    names = sys.stdin.read().splitlines()
    if sys.argv[1] == "compile":
        print(json.dumps(compile_files(names)))
    elif sys.argv[1] == "missing":
        print(json.dumps(missing(names)))
    else:
        print(json.dumps(measure(names)))
