"""Tell whether the code that builds a site has changed."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.util.files import content_digest, digest_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

_PACKAGE = Path(__file__).parents[1]


@cache
def toolchain() -> str:
    """Stands for the installed packages. Benchpost's files count, as it is installed from git."""
    packages: set[str] = set()
    for entry in filter(None, sys.path):
        with suppress(OSError), os.scandir(entry) as found:
            packages.update(item.name for item in found if item.name.endswith(".dist-info"))
    own = (
        f"{parent}/{name}"
        for parent, _, names in os.walk(_PACKAGE)
        if not parent.endswith("__pycache__")
        for name in names
    )
    return digest_of((sys.version, sorted(packages), list(map(content_digest, sorted(own)))))


def site_code(app: Sphinx) -> Iterator[str]:
    """The site's own Python files: its extensions, what they import, and ``conf.py`` if it is one.

    Sphinx sees a change to a setting, and to a module that a page documents, but not to these.
    """
    if app.config.setup:
        yield str(app.confdir / "conf.py")
    packages = {name.partition(".")[0] for name in app.extensions}
    documented = {os.fspath(path) for paths in app.env.dependencies.values() for path in paths}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if (
            not isinstance(file, str)
            or "-packages" in file
            or file.startswith(f"{_PACKAGE}{os.sep}")
        ):
            continue
        is_beside = file.startswith(f"{app.confdir}{os.sep}") and file not in documented
        if is_beside or name.partition(".")[0] in packages:
            yield file
