"""The PDF output: doctrees are written as Typst, which typesets them.

``output`` decides which files to write, ``manuscript`` assembles each from its pages, ``render``
turns nodes into Typst code, and ``typesetting`` compiles it. They are imported only by a build
that writes a PDF.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import BYLINE_LINKS, OUTPUT_TAGS
from benchpost.pdf.builder import PAGE_SETTING, PdfBuilder, post_path
from benchpost.pdf.only import LATEX_TAGS, StandInForLatex

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.site.posts import Post


def _prints_posts(app: Sphinx) -> bool:
    return bool(app.config.benchpost_pdf_per_post) and is_website(app.builder)


def _byline_link(app: Sphinx, post: Post) -> list[tuple[str, str]]:
    has_pdf = _prints_posts(app) and not post.link
    return [("PDF", post_path(app.builder, post.docname))] if has_pdf else []


def _printed_tags(app: Sphinx) -> list[tuple[str, ...]]:
    own = ("pdf", "builder_pdf", "format_pdf")
    return [own, (*own, *LATEX_TAGS)] if app.builder.name == "pdf" or _prints_posts(app) else []


class _Printer:
    """Writes the PDFs at the end of a build. ``rewritten`` holds the pages that changed."""

    def __init__(self) -> None:
        self.rewritten: set[str] = set()

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        self.rewritten.add(docname)

    def finish(self, app: Sphinx) -> None:
        if isinstance(app.builder, PdfBuilder):
            from benchpost.pdf.output import write_pdf

            write_pdf(app, app.builder)
        elif _prints_posts(app):
            from benchpost.pdf.output import write_posts

            write_posts(app, frozenset(self.rewritten))
        self.rewritten.clear()


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the ``pdf`` builder, and a PDF of each post if the website asks for them."""
    app.setup_extension("benchpost.core")
    app.setup_extension("benchpost.notebooks")
    app.setup_extension("benchpost.pictures")
    app.add_builder(PdfBuilder)
    app.add_post_transform(StandInForLatex)
    app.add_config_value(PAGE_SETTING, "", "", str)
    app.connect(BYLINE_LINKS, _byline_link)
    app.connect(OUTPUT_TAGS, _printed_tags)
    printer = _Printer()
    pipeline.NOTE_RESOLVED_PAGE.connect(app, printer.note_page)
    pipeline.WRITE_PDFS.connect(app, printer.finish)
    return METADATA
