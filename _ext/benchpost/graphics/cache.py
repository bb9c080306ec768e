"""One content-addressed cache, under the doctree folder, for whatever is slow to draw.

An entry is named by everything that decides its content, so it is never stale, and builds that
run at once can share it. Any entry may be deleted at any time.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost import __version__
from benchpost.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.environment import BuildEnvironment

_version = cache(version)


def _entry(env: BuildEnvironment, content: bytes, suffix: str) -> Path:
    name = hashlib.blake2b(content, digest_size=10).hexdigest() + suffix
    return Path(env.doctreedir, "benchpost", "graphics", name)


def cached(env: BuildEnvironment, package: str, source: str, draw: Callable[[str], str]) -> str:
    """``draw(source)``, where ``package`` is the distribution that does the drawing."""
    key = "\0".join((__version__, package, _version(package), source))
    path = _entry(env, key.encode(errors="replace"), ".txt")
    with suppress(OSError, UnicodeDecodeError):
        return path.read_bytes().decode()
    result = draw(source)
    write_atomically(path, result.encode())
    return result


def stored(env: BuildEnvironment, content: bytes, suffix: str) -> Path:
    """A file that holds ``content`` and is named after it."""
    path = _entry(env, content, suffix)
    write_atomically(path, content)
    return path
