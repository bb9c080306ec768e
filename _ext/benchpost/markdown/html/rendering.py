"""Render the tokens that come only from raw HTML."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from docutils import nodes
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer

from benchpost.captions.doctree import attach_caption
from benchpost.core.nodes import details, embed, html_block, html_inline, summary
from benchpost.site.links.index import pending_link
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode


class HtmlRenderer(SphinxRenderer):
    """The base of Benchpost's renderers. MyST calls ``render_<type>`` for each token."""

    def fill(self, node: nodes.Element, token: SyntaxTreeNode) -> None:
        """Render a token's children into a node."""
        self.add_line_and_source_path(node, token)
        with self.current_node_context(node):
            self.render_children(token)

    def add(self, node: nodes.Element, token: SyntaxTreeNode) -> None:
        """Append a node to the current one, and render the token's children into it."""
        self.current_node.append(node)
        self.fill(node, token)

    def render_html_div(self, token: SyntaxTreeNode) -> None:
        attributes = dict(token.meta["attributes"])
        classes = attributes.pop("class", "").split()
        classes += [f"bp-align-{token.meta['align']}"] if token.meta["align"] else []
        id_ = attributes.pop("id", "")
        node = html_block(tag=token.tag, classes=classes, html_attributes=attributes)
        if id_:
            node["html_id"] = id_
        self.add(node, token)

    def render_html_span(self, token: SyntaxTreeNode) -> None:
        attributes = {k: v for k, v in token.meta["attributes"].items() if k != "id"}
        self.add(html_inline(tag=token.tag, html_attributes=attributes), token)

    def render_details(self, token: SyntaxTreeNode) -> None:
        attributes = {"open": ""} if token.meta["is_open"] else {}
        self.add(details(classes=["bp-details"], html_attributes=attributes), token)

    def render_summary(self, token: SyntaxTreeNode) -> None:
        self.add(summary(), token)

    def render_sup(self, token: SyntaxTreeNode) -> None:
        self.add(nodes.superscript(), token)

    def render_sub(self, token: SyntaxTreeNode) -> None:
        self.add(nodes.subscript(), token)

    def render_preformatted(self, token: SyntaxTreeNode) -> None:
        self.add(nodes.literal_block("<pre>"), token)  # Sphinx leaves it as is: text != source.

    def render_figure(self, token: SyntaxTreeNode) -> None:
        self.add(box := nodes.container(), token)
        *content, caption = box.children
        assert isinstance(caption, nodes.caption)
        box.parent.replace(box, attach_caption(content, caption))

    def render_caption(self, token: SyntaxTreeNode) -> None:
        self.add(nodes.caption(), token)

    def render_anchor(self, token: SyntaxTreeNode) -> None:
        # Until it has its id, the "refid" keeps docutils from merging it into the next node.
        self.add(nodes.target(html_id=token.content, refid=""), token)

    def render_comment(self, token: SyntaxTreeNode) -> None:
        text = token.content.strip()
        # In running text, a comment's words would count as part of a title or summary.
        if text == "more" or not isinstance(self.current_node, nodes.TextElement):
            self.add(nodes.comment(text, text), token)

    def render_raw(self, token: SyntaxTreeNode) -> None:
        self.add(node := nodes.raw("", token.content, format="html"), token)
        self.note_local_files(node, token.meta.get("urls", []))

    def note_local_files(self, node: nodes.Element, urls: list[str]) -> list[str]:
        """Have the files that a node's HTML names checked and copied, like those of links."""
        if local := [url for url in urls if not ABSOLUTE.match(url)]:
            node.attributes.update(media=local, written_in=self.sphinx_env.docname)
        return local

    def render_embed(self, token: SyntaxTreeNode) -> None:
        self.add_embed(token, token.content, token.meta["urls"], token.meta["label"])

    def add_embed(self, token: SyntaxTreeNode, html: str, urls: list[str], label: str) -> None:
        """Append a video or frame, with a link to it for outputs that cannot play it."""
        docname = self.sphinx_env.docname
        node = embed(html=html)
        local = self.note_local_files(node, urls)
        if urls:
            url = urls[0]
            text = nodes.Text(label or (posixpath.basename(url) if url in local else url))
            link = pending_link(docname, url, text) if url in local else None
            node += link or nodes.reference("", "", text, refuri=url)
        self.add_line_and_source_path_r([node], token)
        self.current_node.append(node)
