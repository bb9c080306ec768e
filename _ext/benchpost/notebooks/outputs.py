"""Choose which MIME type of a notebook's output goes into the PDF."""

from __future__ import annotations

from docutils import nodes
from selectolax.lexbor import LexborHTMLParser
from sphinx.util.docutils import new_document

from benchpost.markdown.parser import Parser

_TABLE = "application/x-benchpost-table"
_PRINTABLE = (
    *("image/svg+xml", "application/pdf", "image/png", "image/jpeg", "image/gif"),
    *(_TABLE, "text/markdown", "text/latex"),
    *("text/html", "text/plain"),  # HTML warns, where the text may be only "<Figure object>".
)
PRINT_PRIORITIES = [("pdf", mime_type, rank) for rank, mime_type in enumerate(_PRINTABLE)]
"""Entries for ``nb_mime_priority_overrides``."""


def add_printable_tables(document: nodes.document) -> None:
    """Add a docutils version of each HTML output that holds a table, such as pandas writes."""
    for form in list(document.findall(nodes.container)):
        if form.get("mime_type") != "text/html":
            continue
        html = LexborHTMLParser(f"<body>{form.astext()}")
        html.strip_tags(["script", "style", "button"])
        if html.body is None or html.css_first("table") is None:
            continue
        for element in html.css("[id]"):  # They would duplicate the HTML version's.
            del element.attrs["id"]
        scratch = new_document(document["source"] + ":output", document.settings)
        # With no blank line, none of it is read as Markdown.
        Parser().parse(f"<div>{' '.join((html.body.inner_html or '').split())}</div>", scratch)
        for node in scratch.findall(nodes.Element):
            node.source, node.line = form.parent.source, form.parent.line
        form.parent.append(nodes.container("", *scratch.children, mime_type=_TABLE))
