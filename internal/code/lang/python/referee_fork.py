"""A pytest plugin that points editable installs at the fork."""

import os
import sys

ORIGIN = os.path.join(os.environ["REFEREE_ORIGIN"], "")
FORK = os.environ["REFEREE_FORK"]


def in_fork(path: str) -> str:
    """Give the fork's copy of a path. Installed packages stay where they are."""
    real = os.path.join(os.path.realpath(path), "")
    if not path or not real.startswith(ORIGIN) or "site-packages" in real:
        return path
    return os.path.normpath(os.path.join(FORK, real[len(ORIGIN) :]))


sys.path[:] = [in_fork(path) for path in sys.path]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):  # How setuptools maps a package to a folder.
        mapping: dict[str, str] = getattr(module, "MAPPING", {})
        mapping.update({package: in_fork(path) for package, path in mapping.items()})
