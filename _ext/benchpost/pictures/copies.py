"""Remove the metadata from each picture that a build has copied, whichever way it came."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core import ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.pictures.metadata import SUFFIXES, strip_metadata
from benchpost.util.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.application import Sphinx


def _copied_files(app: Sphinx) -> Iterable[str]:
    if is_website(app.builder):
        return ledger.of(app.env).manifest.claimed
    folder = app.builder.imagedir or "."
    downloads = (f"_downloads/{name}" for _, name in app.env.dlfiles.values())
    return [*(f"{folder}/{name}" for name in app.builder.images.values()), *downloads]


def _strip_copies(app: Sphinx, error: Exception | None) -> None:
    record = ledger.of(app.env)
    for name in _copied_files(app):
        if name.lower().endswith(SUFFIXES) and not record.is_intact(name):
            path = app.outdir / name
            if path.is_file() and not path.is_symlink():
                write_atomically(path, strip_metadata(path.read_bytes()))


def _strip_before_packing(app: Sphinx) -> tuple[()]:
    """An EPUB is packed as soon as its pictures are copied, so they are copied from clean ones."""
    if app.builder.name == "epub":
        for source, name in list(app.builder.images.items()):
            copy = app.outdir / app.builder.imagedir / name
            write_atomically(copy, strip_metadata((app.srcdir / source).read_bytes()))
            app.builder.images[str(copy)] = app.builder.images.pop(source)
    return ()


def _strip_inline_pictures(app: Sphinx, doctree: nodes.document) -> None:
    for image in doctree.findall(nodes.image):
        if image["uri"].startswith("data:"):
            image["uri"] = strip_metadata(image["uri"].encode()).decode()
            image["candidates"] = {"?": image["uri"]}


def register(app: Sphinx) -> None:
    pipeline.RECORD_PAGE.connect(app, _strip_inline_pictures)
    app.connect("html-collect-pages", _strip_before_packing)
    pipeline.STRIP_PICTURES.connect(app, _strip_copies)
