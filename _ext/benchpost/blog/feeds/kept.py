"""Keep each post's HTML as it is written, so that a feed never has to render a post.

It is kept in files, because a parallel build writes pages in other processes.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from benchpost.core import cache
from benchpost.util.files import digest_of

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.application import Sphinx


class Kept:
    """Texts by name, for one builder."""

    def __init__(self, app: Sphinx) -> None:
        self.folder = cache.records(app) / f"{app.builder.name}-bodies"

    def put(self, name: str, text: str) -> None:
        """Half a file does no harm: after a build that did not finish, every page is written."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / digest_of(name)).write_bytes(text.encode(errors="replace"))

    def get(self, name: str) -> str:
        with suppress(OSError):
            return (self.folder / digest_of(name)).read_bytes().decode(errors="replace")
        return ""

    def missing(self, names: Iterable[str]) -> list[str]:
        present = self._files()
        return [name for name in names if digest_of(name) not in present]

    def keep_only(self, names: Iterable[str]) -> None:
        for file in self._files() - set(map(digest_of, names)):
            (self.folder / file).unlink(missing_ok=True)

    def _files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()} if self.folder.is_dir() else set()
