"""Copies of pictures, by the content of the original and the recipe that made them.

An entry is a line of JSON that describes the copies, and then their bytes. It is never stale, and
may be deleted between builds.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from benchpost.core import ledger
from benchpost.core.cache import folder as cache_folder
from benchpost.util.files import content_digest, digest_of, write_atomically

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class Encoded(NamedTuple):
    """A copy as a recipe gives it."""

    width: int
    suffix: str
    data: bytes


@dataclass(frozen=True)
class Copy:
    """A copy in the cache. Its ``name`` changes whenever its content may."""

    name: str
    width: int
    size: int
    entry: Path
    offset: int

    def read(self) -> bytes:
        """The copy's bytes."""
        with self.entry.open("rb") as file:
            file.seek(self.offset)
            return file.read(self.size)


@cache
def _encoders() -> str:
    """Stands for the code that makes copies."""
    own = sorted(Path(__file__).parent.glob("*.py"))
    return digest_of((version("pillow"), [content_digest(path) for path in own]))


def _folder(env: BuildEnvironment) -> Path:
    return cache_folder(env) / "pictures"


def entry(env: BuildEnvironment, original_digest: str, recipe: object) -> Path:
    """Where the copies of an original are kept. ``recipe`` is all else that decides them."""
    return _folder(env) / f"{original_digest}-{_encoders()}-{digest_of(recipe)}"


def find(path: Path) -> list[Copy] | None:
    """The copies in an entry, or ``None`` if it is missing or cut short."""
    with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
        described = json.loads(file.readline())
        stem, offset, copies = digest_of(path.name), file.tell(), []
        for width, suffix, size in described:
            copies.append(Copy(f"{stem}-{width}.{suffix}", width, size, path, offset))
            offset += size
        if offset == path.stat().st_size:
            return copies
    return None


def store(path: Path, made: Sequence[Encoded]) -> list[Copy]:
    """Fill an entry, and return its copies. Threads may fill different entries."""
    header = json.dumps([(copy.width, copy.suffix, len(copy.data)) for copy in made])
    write_atomically(path, b"".join([f"{header}\n".encode(), *(copy.data for copy in made)]))
    return find(path) or []


def prune(app: Sphinx) -> None:
    """Delete the copies of pictures that the site no longer shows, such as those of a draft."""
    digests = ledger.of(app.env).digests
    wanted = {f"{digests.of(f'{app.srcdir}/{source}')}-{_encoders()}" for source in app.env.images}
    for path in _folder(app.env).glob("*"):
        if path.name.rpartition("-")[0] not in wanted:
            path.unlink()
