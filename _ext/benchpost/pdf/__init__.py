"""The PDF builder: doctrees to Typst. Only a build that prints imports the rest of the package."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.blog.model import Post


def post_path(docname: str) -> str:
    """Where the website keeps a post's PDF."""
    return f"_pdf/{docname}.pdf"


def _prints_posts(app: Sphinx) -> bool:
    return bool(app.config.benchpost_pdf_per_post) and is_website(app.builder)


def _link_from_bylines(app: Sphinx) -> None:
    if _prints_posts(app) and "benchpost.blog.posts" in app.extensions:
        from benchpost.blog.posts import BYLINE_LINKS

        app.connect(BYLINE_LINKS, _byline_link)


def _byline_link(app: Sphinx, post: Post) -> list[tuple[str, str]]:
    return [] if post.link else [("PDF", post_path(post.docname))]


class _Printer:
    def __init__(self) -> None:
        self.rewritten: set[str] = set()

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        self.rewritten.add(docname)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        from benchpost.pdf.builder import PdfBuilder

        if not error and isinstance(app.builder, PdfBuilder):
            from benchpost.pdf.jobs import write_pdf

            write_pdf(app, app.builder)
        elif not error and _prints_posts(app):
            from benchpost.pdf.per_post import write_posts

            write_posts(app, frozenset(self.rewritten))
        self.rewritten.clear()


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.pdf.builder import PAGE_SETTING, PdfBuilder

    app.setup_extension("benchpost.core")
    app.add_builder(PdfBuilder)
    app.add_config_value(PAGE_SETTING, "", "", str)
    app.connect("builder-inited", _link_from_bylines)
    printer = _Printer()
    app.connect("doctree-resolved", printer.note_page)
    app.connect("build-finished", printer.finish, priority=100)
    return METADATA
