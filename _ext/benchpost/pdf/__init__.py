"""The PDF builder: doctrees to Typst. Only a build that prints imports the rest of the package."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import BYLINE_LINKS

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.site.model import Post


def post_path(docname: str) -> str:
    """Where the website keeps a post's PDF."""
    return f"_pdf/{docname}.pdf"


def _prints_posts(app: Sphinx) -> bool:
    return bool(app.config.benchpost_pdf_per_post) and is_website(app.builder)


def _byline_link(app: Sphinx, post: Post) -> list[tuple[str, str]]:
    return [("PDF", post_path(post.docname))] if _prints_posts(app) and not post.link else []


class _Printer:
    def __init__(self) -> None:
        self.rewritten: set[str] = set()

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        self.rewritten.add(docname)

    def finish(self, app: Sphinx) -> None:
        from benchpost.pdf.builder import PdfBuilder

        if isinstance(app.builder, PdfBuilder):
            from benchpost.pdf.jobs import write_pdf

            write_pdf(app, app.builder)
        elif _prints_posts(app):
            from benchpost.pdf.per_post import write_posts

            write_posts(app, frozenset(self.rewritten))
        self.rewritten.clear()


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.pdf.builder import PAGE_SETTING, PdfBuilder
    from benchpost.pdf.only import StandInForLatex

    app.setup_extension("benchpost.core")
    app.setup_extension("benchpost.notebooks")
    app.setup_extension("benchpost.pictures")
    app.add_builder(PdfBuilder)
    app.add_post_transform(StandInForLatex)
    app.add_config_value(PAGE_SETTING, "", "", str)
    app.connect(BYLINE_LINKS, _byline_link)
    printer = _Printer()
    pipeline.NOTE_RESOLVED_PAGE.connect(app, printer.note_page)
    pipeline.PRINT.connect(app, printer.finish)
    return METADATA
