"""Render an edited page at once, without waiting for the next build.

The page is read and written as usual, but site-wide passes are skipped, so its byline and sidebar
are those of the last build. The output and doctree folders are not touched: the next build is
using them.
"""

from __future__ import annotations

import filecmp
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.logging import suppress_logging

from benchpost.core import compat
from benchpost.core.patching import patches
from benchpost.core.pictures import picture_path
from benchpost.serve.inputs import pages_made_from

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

MAX_PAGES = 4
"""A change to more pages than this, such as a switch of branch, waits for the build."""


class EarlyRenderer:
    """Renders single pages with an application that has built. It cannot build afterwards."""

    def __init__(self, app: Sphinx, pages: dict[Path, set[str]], scratch: Path) -> None:
        assert isinstance(app.builder, StandaloneHTMLBuilder)
        self.app, self.builder, self.pages = app, app.builder, pages
        self.folder = scratch / "html"
        app.env.master_doctree  # noqa: B018  (loaded before the next build can replace the file)
        app.doctreedir = app.builder.doctreedir = type(app.doctreedir)(scratch / "doctrees")
        compat.divert_pages(self.builder, self.folder)

    def sources(self) -> list[Path]:
        """The source file of every page."""
        return [path for path in self.pages if path.suffix in self.app.config.source_suffix]

    def render(self, changed: frozenset[Path]) -> dict[str, bytes]:
        """The pages that are made from these files, and their new pictures, by output path."""
        env = self.app.env
        docnames = sorted(pages_made_from(changed, self.pages))
        docnames = [name for name in docnames if env.doc2path(name).is_file()]
        if not 0 < len(docnames) <= MAX_PAGES:
            return {}
        self.builder.images.clear()
        # The build gives the warnings, once they are certain.
        with patches(env).reapplied(), suppress_logging():
            self._read(docnames)
            files = dict(map(self._write, docnames))
        return files | dict(self._new_pictures())

    def _read(self, docnames: list[str]) -> None:
        app, env = self.app, self.app.env
        with _keep_sitewide_names(env, docnames):
            for docname in docnames:
                app.emit("env-purge-doc", env, docname)
                env.clear_doc(docname)
                self.builder.read_doc(docname)

    def _write(self, docname: str) -> tuple[str, bytes]:
        builder, env = self.builder, self.app.env
        doctree = env.get_and_resolve_doctree(docname, builder, tags=builder.tags)
        builder.post_process_images(doctree)
        builder.write_doc(docname, doctree)
        path = builder.get_output_path(docname)
        return path.relative_to(self.folder).as_posix(), path.read_bytes()

    def _new_pictures(self) -> Iterator[tuple[str, bytes]]:
        for source, name in self.builder.images.items():
            original, path = self.app.srcdir / source, picture_path(name)
            copy = self.app.outdir / path
            if not (copy.is_file() and filecmp.cmp(original, copy, shallow=False)):
                yield path, original.read_bytes()


@contextmanager
def _keep_sitewide_names(env: BuildEnvironment, docnames: list[str]) -> Iterator[None]:
    """Restore the numbers and picture names that re-reading drops and only a build assigns."""
    sections, figures = dict(env.toc_secnumbers), dict(env.toc_fignumbers)
    pictures = {source: name for source, (_, name) in env.images.items()}
    yield
    env.toc_secnumbers, env.toc_fignumbers = sections, figures
    for docname in sections.keys() & docnames:
        env.titles[docname]["secnumber"] = sections[docname].get("")
        for entry in env.tocs[docname].findall(nodes.reference):
            entry["secnumber"] = sections[docname].get(entry["anchorname"])
    for source in env.images.keys() & pictures.keys():
        env.images[source] = (env.images[source][0], pictures[source])
