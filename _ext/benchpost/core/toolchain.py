"""Tell whether the code that builds a site has changed."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from benchpost.base.files import digest_of, stamps


@cache
def toolchain() -> str:
    """Stands for the installed packages. Benchpost's files count, as it is installed from git."""
    packages: set[str] = set()
    for entry in filter(None, sys.path):
        with suppress(OSError), os.scandir(entry) as found:
            packages.update(item.name for item in found if item.name.endswith(".dist-info"))
    own = stamps(Path(__file__).parents[1], skip=lambda name: name == "__pycache__")
    return digest_of((sys.version, sorted(packages), own))
