"""``sphinx-build -b pdf``."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import quote

from sphinx.builders import Builder

from benchpost.core.ledger.record import page_key
from benchpost.site.public_files import has_own_file

if TYPE_CHECKING:
    from collections.abc import Set

    from docutils import nodes

PAGE_SETTING = "benchpost_internal_pdf_page"
"""How ``benchpost pdf --page`` names its page to the builder."""


def post_path(website: Builder, docname: str) -> str:
    """The path of a post's PDF in the website. Google Scholar wants it in the page's folder."""
    page = page_key(website, docname)
    path = f"{posixpath.splitext(page)[0]}.pdf"
    return f"{page}.pdf" if has_own_file(website.env, path) else path


def fixed_post_path(docname: str) -> str:
    """The path of a copy of a post's PDF, which is the same under every builder."""
    return f"_pdf/{docname}.pdf"


class PdfBuilder(Builder):
    """Resolves pages for print. ``output.write_pdf`` writes the file once Sphinx is done."""

    name = "pdf"
    format = "pdf"
    supported_image_types: ClassVar[list[str]] = [
        "image/svg+xml",
        "application/pdf",
        "image/png",
        "image/webp",
        "image/jpeg",
        "image/gif",
    ]
    # Otherwise Sphinx would download remote images, and fail on a broken data: URI.
    supported_remote_images = True
    supported_data_uri_images = True

    website: Builder | None = None
    """The builder of the site that the PDF is published with, if it is."""

    def get_outdated_docs(self) -> str:
        return "all documents"

    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        """The page's address on the website. ``Addresses`` maps it back to a place in the PDF."""
        if self.website:
            return self.website.get_target_uri(docname, typ)
        suffixes = (self.config.html_link_suffix, self.config.html_file_suffix, ".html")
        return quote(docname) + str(next(suffix for suffix in suffixes if suffix is not None))

    def write_documents(self, docnames: Set[str]) -> None:
        """Nothing is written page by page."""

    def resolved_doctree(self, docname: str) -> nodes.document:
        """A page's doctree, with its references resolved for this builder."""
        return self.env.get_and_resolve_doctree(docname, self, tags=self.tags)

    @property
    def book_name(self) -> str:
        """The file name of the whole site's PDF."""
        # Read the Docs wants exactly one dot.
        words = re.findall(r"\w+", self.config.project.lower())
        return f"{'-'.join(words)[:60] or 'book'}.pdf"
