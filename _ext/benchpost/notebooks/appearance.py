"""Show a cell's outputs as Jupyter does, and its tables as the site's own."""

from __future__ import annotations

import re
from itertools import groupby
from typing import TYPE_CHECKING

from docutils import nodes
from selectolax.lexbor import LexborHTMLParser
from sphinx.transforms.post_transforms import SphinxPostTransform

from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.pages import language_of
from benchpost.notebooks import terminal
from benchpost.site.existing import is_existing_page
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_EMPTY_HEADER = re.compile(r"<th((?: [^<>]*)?)>(?:\s|&nbsp;)*</th>")
_STREAMS = ("stream", "stderr")  # MyST-NB's classes for stdout and stderr.


class TidyOutputs(SphinxPostTransform):
    """Adjust the forms of the outputs that MyST-NB has chosen for this builder."""

    default_priority = pipeline.TIDY_OUTPUTS

    def is_supported(self) -> bool:
        is_pdf = builder_of(self.env).name == "pdf"
        return is_pdf or not is_existing_page(self.env, self.env.docname)

    def run(self, **kwargs: object) -> None:
        for cell in list(self.document.findall(nodes.container)):
            if cell.get("nb_element") == "cell_code":
                cell["classes"].append("bp-cell")
            elif cell.get("nb_element") == "cell_code_output":
                self._tidy(cell)

    def _tidy(self, outputs: nodes.container) -> None:
        _join_streams(outputs)
        for block in list(outputs.findall(nodes.literal_block)):
            if "output" in block["classes"]:
                _replay(block)
        for raw in outputs.findall(nodes.raw):
            if "text_html" in raw["classes"] and "<table" in raw.astext():
                raw[:] = [nodes.Text(_with_site_tables(raw.astext()))]
        for image in outputs.findall(nodes.image):
            # Otherwise docutils uses the file's name, which is a hash.
            image.setdefault("alt", translate("Plot", language_of(self.env, self.env.docname)))


def _stream_of(node: nodes.Node) -> str:
    classes = node["classes"] if isinstance(node, nodes.literal_block) else ()
    return next((name for name in _STREAMS if name in classes), "")


def _join_streams(outputs: nodes.container) -> None:
    """Join adjoining pieces of one stream. ``nb_merge_streams`` would also reorder outputs."""
    joined: list[nodes.Node] = []
    for stream, group in groupby(outputs.children, _stream_of):
        pieces = list(group)
        if stream and isinstance(first := pieces[0], nodes.literal_block):
            first.rawsource = "".join(piece.astext() for piece in pieces)
            first[:], pieces = [nodes.Text(first.rawsource)], [first]
        joined += pieces
    outputs[:] = joined


def _replay(block: nodes.literal_block) -> None:
    """Replace control codes by their effect, so that no output format has to know them."""
    runs = terminal.replay(block.astext())
    text = "".join(text for text, _ in runs)
    if not text.strip():
        block.parent.remove(block)
    elif all(style == terminal.PLAIN for _, style in runs):
        block.rawsource, block[:] = text, [nodes.Text(text)]
        if block.get("language") == "myst-ansi":
            block["language"] = "none"
    else:  # Sphinx highlights no block whose source differs from its text.
        block.rawsource, block[:] = "", [_styled(*run) for run in runs]
        block["language"] = "none"


def _styled(text: str, style: terminal.Style) -> nodes.Node:
    if style == terminal.PLAIN:
        return nodes.Text(text)
    names = (style.colour, style.background and f"on-{style.background}", style.is_bold and "bold")
    return nodes.inline("", text, classes=[f"bp-ansi-{name}" for name in names if name])


def _with_site_tables(html: str) -> str:
    """Give tables of data the markup of the site's own, and keep their ids and colours."""
    tree = LexborHTMLParser(f"<body>{html}")
    tables = [table for table in tree.css("table:not(table table)") if table.css_first("th")]
    for table in tables:
        table.attrs["class"] = f"{table.attrs.get('class') or ''} docutils".strip()
        if "border" in table.attrs:
            del table.attrs["border"]
        table.replace_with(_scrolling_box(table))
    return (tree.body.inner_html or "") if tables and tree.body else html


def _scrolling_box(table: LexborNode) -> LexborNode:
    html = _EMPTY_HEADER.sub(r"<td\1></td>", table.html or "")  # It heads nothing.
    box = f'<div class="table-wrapper docutils container" tabindex="0">{html}</div>'
    node = LexborHTMLParser(box).css_first("div")
    assert node
    return node
