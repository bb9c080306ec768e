"""Read the pages whose file names hold an accent as a character of its own, as macOS writes it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.project import Project

from benchpost.core import compat
from benchpost.site.links.paths import spelled_on_disk

if TYPE_CHECKING:
    import os


class DecomposedProject(Project):
    """Sphinx composes each name that it finds, and on Linux then cannot open the file."""

    _is_discovering = False

    def discover(self, *args: Any, **kwargs: Any) -> set[str]:
        self._is_discovering = True
        try:
            return super().discover(*args, **kwargs)
        finally:
            self._is_discovering = False

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        docname = super().path2doc(filename)
        if not (self._is_discovering and docname) or docname.isascii() or docname in self.docnames:
            return docname
        actual = spelled_on_disk(Path(self.srcdir), Path(filename).as_posix())
        if actual is None or Path(self.srcdir, filename).exists():
            return docname
        compat.add_page(self, docname, Path(actual))
        return None  # Nothing is left for Sphinx to do.
