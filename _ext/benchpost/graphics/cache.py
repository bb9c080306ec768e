"""One content-addressed cache, under the doctree folder, for whatever is slow to draw.

An entry is named by everything that decides its content, so it is never stale, and builds that
run at once can share it. Any entry may be deleted at any time.
"""

from __future__ import annotations

import hashlib
import math
import os
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from benchpost import __version__
from benchpost.core.cache import folder as cache_folder
from benchpost.util.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_version = cache(version)
# Long enough to undo an edit or to come back from another branch.
_SECONDS_KEPT = 7 * 24 * 3600


def _folder(env: BuildEnvironment) -> Path:
    return cache_folder(env) / "graphics"


def _entry(env: BuildEnvironment, content: bytes, suffix: str) -> Path:
    name = hashlib.blake2b(content, digest_size=10).hexdigest() + suffix
    return _folder(env) / name


def cached(env: BuildEnvironment, package: str, source: str, draw: Callable[[str], str]) -> str:
    """``draw(source)``, where ``package`` is the distribution that does the drawing."""
    key = "\0".join((__version__, package, _version(package), source))
    path = _entry(env, key.encode(errors="replace"), ".txt")
    with suppress(OSError, UnicodeDecodeError):
        os.utime(path)
        return path.read_bytes().decode()
    result = draw(source)
    write_atomically(path, result.encode())
    return result


def stored(env: BuildEnvironment, content: bytes, suffix: str) -> Path:
    """A file that holds ``content`` and is named after it."""
    path = _entry(env, content, suffix)
    write_atomically(path, content)
    return path


def prune(app: Sphinx) -> None:
    """Delete the entries that no page shows and no recent build has used."""
    # sphinx-build keeps the cache in the output folder, which is deployed whole.
    limit = math.inf if app.doctreedir.is_relative_to(app.outdir) else time.time() - _SECONDS_KEPT
    shown = set(map(os.path.basename, app.env.images))
    with suppress(OSError):
        for path in _folder(app.env).iterdir():
            if path.name not in shown and path.stat().st_mtime < limit:
                path.unlink()
