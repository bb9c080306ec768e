"""Show each caption's label, and let wide tables scroll."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import NodeMatcher

from benchpost.captions.numbering import caption_of
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.nodes import blank_header, html_block
from benchpost.site.existing import is_existing_page


class ShowLabels(SphinxPostTransform):
    """Start each caption with its label, such as "Table 1"."""

    default_priority = pipeline.SHOW_CAPTION_LABELS

    def is_supported(self) -> bool:
        return builder_of(self.env).name not in {"pdf", "gettext"}  # The PDF sets labels itself.

    def run(self, **kwargs: object) -> None:
        for node in NodeMatcher(nodes.Element, caption_label=Any).findall(self.document):
            if (label := node["caption_label"]) and (caption := caption_of(node)) is not None:
                caption.insert(0, nodes.inline("", f"{label} ", classes=["caption-number"]))


class WrapTables(SphinxPostTransform):
    """Wrap each table in a scrolling box that can take keyboard focus.

    This replaces Furo's wrapper, which duplicates the table's ids.
    """

    default_priority = pipeline.WRAP_TABLES
    formats = ("html",)

    def run(self, **kwargs: object) -> None:
        for node in list(NodeMatcher(nodes.table, nodes.math_block).findall(self.document)):
            parent = node.parent
            is_wrapped = {"table-wrapper", "math-wrapper"} & set(parent["classes"])
            if is_wrapped:
                parent["ids"] = []
            if isinstance(node, nodes.table):
                classes = parent["classes"] if is_wrapped else ["table-wrapper"]
                box = html_block(tag="div", classes=classes, html_attributes={"tabindex": "0"})
                old = parent if is_wrapped else node
                old.parent.replace(old, box)
                box.append(node)
                if not is_existing_page(self.env, self.env.docname):
                    _mark_blank_headers(node)


def _mark_blank_headers(table: nodes.table) -> None:
    head = table.next_node(nodes.thead)
    for entry in list(head.findall(nodes.entry)) if head else ():
        is_blank = all(type(x) is nodes.paragraph and not x.children for x in entry.children)
        if is_blank and type(entry) is nodes.entry:
            entry.parent.replace(entry, blank_header("", **entry.attributes))
