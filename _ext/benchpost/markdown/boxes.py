"""Nodes for boxes, folds and tabs, in whichever syntax they were written."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.parsers.rst import directives
from myst_parser.mdit_to_docutils.base import token_line

from benchpost.core.nodes import details, summary
from benchpost.core.reporting import report
from benchpost.markdown.html.rendering import HtmlRenderer
from benchpost.markdown.rules.boxes import KINDS
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# As Docusaurus and VitePress write them, and as Quarto does.
_COLON_BOX = re.compile(r"(?P<kind>\w+)(?:\[(?P<label>.*)\](?:\{.*\})?|\s+(?P<title>.*))?")
_CALLOUT = re.compile(r'\{\.callout-(?P<kind>\w+)(?:.*?\btitle="(?P<title>[^"]*)")?.*\}')


class BoxRenderer(HtmlRenderer):
    def add_box(
        self, token: SyntaxTreeNode, kind: str, title: list[nodes.Node], fold: str = ""
    ) -> nodes.Element:
        """Add an empty box. One with no title is named after its kind."""
        look = KINDS.get(kind, "note")
        box: nodes.Element
        heading = title or [nodes.Text(kind.capitalize())]
        if fold:
            attributes = {"open": ""} if fold == "open" else {}
            box = details(classes=["bp-details"], html_attributes=attributes)
            box += summary("", "", *heading)
        elif title or kind != look:
            classes = list(dict.fromkeys((look, kind)))
            box = nodes.admonition("", nodes.title("", "", *heading), classes=classes)
        else:
            box = getattr(nodes, look)()
        for node in (box, *box.children):
            self.add_line_and_source_path(node, token)
        self.copy_attributes(token, box, ("class", "id"))
        self.current_node.append(box)
        return box

    def title_of(self, token: SyntaxTreeNode) -> list[nodes.Node]:
        holder = nodes.inline()
        if token.children and token.children[0].type == "box_title":
            self.fill(holder, token.children[0])
        return holder.children

    def render_box_title(self, token: SyntaxTreeNode) -> None:
        """Its box has taken it."""

    def render_box(self, token: SyntaxTreeNode) -> None:
        box = self.add_box(token, token.meta["kind"], self.title_of(token), token.meta["fold"])
        self.fill(box, token)

    def render_tab(self, token: SyntaxTreeNode) -> None:
        title = self.title_of(token)
        has_tabs = directives.directive("tab-set", self.language_module_rst, self.document)[0]
        box = self.add_tab(token, title) if has_tabs else self.add_box(token, "note", title)
        self.fill(box, token)

    def add_tab(self, token: SyntaxTreeNode, title: list[nodes.Node]) -> nodes.Element:
        from sphinx_design.shared import create_component

        previous = token.previous_sibling
        if not previous or previous.type != "tab" or "!" in token.meta["marks"]:
            self.current_node.append(create_component("tab-set", classes=["sd-tab-set"]))
        content = create_component("tab-content", classes=["sd-tab-content"])
        label = nodes.rubric("", "", *title, classes=["sd-tab-label"])
        is_selected = "+" in token.meta["marks"]
        item = create_component(
            "tab-item", classes=["sd-tab-item"], children=[label, content], selected=is_selected
        )
        tabs = self.current_node[-1]
        assert isinstance(tabs, nodes.Element)
        tabs.append(item)
        return content

    def render_colon_fence(self, token: SyntaxTreeNode) -> None:
        info, line = token.info.strip(), token_line(token, 0)
        match = _COLON_BOX.fullmatch(info) or _CALLOUT.fullmatch(info)
        kind = match["kind"].lower() if match else ""
        if not match or kind not in {*KINDS, "details"}:
            super().render_colon_fence(token)
            if not info.startswith("{") and len(words := info.split(maxsplit=1)) > 1:
                message = f'"{words[1]}" is not shown, as ":::{words[0]}" is no kind of box'
                problem = Problem(Kind.MARKUP, message, "write :::note, :::tip or :::warning")
                report(self.sphinx_env, problem, self.current_node[-1])
            return
        title = nodes.inline()
        if written := match["title"] or match.groupdict().get("label"):
            with self.current_node_context(title):
                self.nested_render_text(written, line - 1, inline=True)
        box = self.add_box(token, kind, title.children, "closed" if kind == "details" else "")
        with self.current_node_context(box):
            self.nested_render_text(token.content, line)
