"""The panels of one figure, such as (a) and (b): side by side where they are on the website."""

from __future__ import annotations

import re
from itertools import groupby

from docutils import nodes

from benchpost.pdf.render.writer import Writer
from benchpost.pdf.syntax import Code, call, dictionary, join

_MOST_IN_A_ROW = 4
_SHARE = re.compile(r"(?:^|;)\s*(?:max-)?width\s*:\s*([1-9]\d?(?:\.\d+)?)%", re.IGNORECASE)
_ROW = re.compile(r"display\s*:\s*(?:inline-)?flex", re.IGNORECASE)


def is_panel(node: nodes.Node) -> bool:
    """Whether it is a figure inside another, with a picture to give it a width."""
    is_marked = isinstance(node, nodes.Element) and "bp-panel" in node["classes"]
    return is_marked and node.next_node(nodes.image) is not None


def with_panels(node: nodes.container, writer: Writer) -> Code:
    """The content of a container, of which some or all is panels."""
    parts = []
    for are_panels, group in groupby(node.children, is_panel):
        run = list(group)
        parts.append(_panels(run, writer) if are_panels and len(run) > 1 else writer.blocks(run))
    return join(parts)


def _panels(panels: list[nodes.Node], writer: Writer) -> Code:
    style = _style(panels[0].parent)
    is_one_row = (
        _ROW.search(style) and "column" not in style and "wrap" not in style.replace("nowrap", "")
    )
    shrunk = 100 / min(len(panels), _MOST_IN_A_ROW) if is_one_row else 100
    items = []
    for panel in panels:
        share = float(given[1]) if (given := _SHARE.search(_style(panel))) else shrunk
        body = writer.node(panel)  # First, so that it has the anchors.
        pictures = writer.run(panel.findall(nodes.image))
        items.append(dictionary(body=body, pictures=pictures, most=f"{share:f}%"))
    return call("subfigures", *items)


def _style(node: nodes.Node) -> str:
    assert isinstance(node, nodes.Element)
    attributes: dict[str, str] = node.get("html_attributes", {})
    return attributes.get("style", "")
