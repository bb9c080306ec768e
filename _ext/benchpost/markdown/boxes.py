"""Admonitions, collapsible boxes and tabs in other generators' syntax.

This reads ``> [!NOTE] Title``, ``!!! note "Title"``, ``=== "Tab"`` and ``:::note``.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.parsers.rst import directives
from markdown_it.token import Token
from myst_parser.mdit_to_docutils.base import token_line

from benchpost.core.nodes import details, summary
from benchpost.core.reporting import report
from benchpost.markdown.html.rendering import HtmlRenderer
from benchpost.markdown.tokens import line_of, partner, wrap
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.tree import SyntaxTreeNode

KINDS = {
    **{name: name for name in ("attention", "caution", "danger", "error", "hint", "important")},
    **dict.fromkeys(
        ("note", "info", "abstract", "summary", "example", "question", "quote"), "note"
    ),
    **dict.fromkeys(("tip", "success"), "tip"),
    **dict.fromkeys(("warning", "warn"), "warning"),
    **dict.fromkeys(("failure", "bug"), "error"),
}
"""The docutils admonition that looks most like each kind of box."""

_ALERT = re.compile(r"\[!(?P<kind>\w+)\](?P<fold>[+-]?):?[ \t]*(?P<title>.*)\n?")
_BOX = re.compile(
    r"""(?:!!!|(?P<fold>\?\?\?\+?))\ ?(?P<kind>[\w-]+)(?:\ +(?:inline|end))*+
    (?:\ +(?:"(?P<title>.*)"|(?P<words>[^\s"].*)))?""",
    re.VERBOSE,
)
_TAB = re.compile(r'===(?P<marks>[+!]{0,2}) +"(?P<title>.+)"')
_INDENT = 4

# As Docusaurus and VitePress write them, and as Quarto does.
_COLON_BOX = re.compile(r"(?P<kind>\w+)(?:\[(?P<label>.*)\](?:\{.*\})?|\s+(?P<title>.*))?")
_CALLOUT = re.compile(r'\{\.callout-(?P<kind>\w+)(?:.*?\btitle="(?P<title>[^"]*)")?.*\}')


def titled_alerts(state: StateCore) -> None:
    """Read the alerts that GitHub leaves as quotations: with a title, or of another kind."""
    tokens = state.tokens
    for index in reversed(range(len(tokens) - 2)):
        if (tokens[index].type, tokens[index + 1].type) != ("blockquote_open", "paragraph_open"):
            continue
        text, line = tokens[index + 2], line_of(tokens[index])
        match = _ALERT.match(text.content)
        if not match or match["kind"].lower() not in KINDS or match["title"].startswith(("(", "[")):
            continue
        end = partner(tokens, index)
        title, rest, body = match["title"], text.content[match.end() :], tokens[index + 1 : end]
        # With nothing below it, or a sentence that runs on, the first line is the text itself.
        if rest[:1].islower() or (not rest and len(body) == 3):
            title, text.content = "", text.content[match.start("title") :]
        else:
            text.content, text.map = rest, [line + 1, line + 2 + rest.count("\n")]
        inner = [*_title(title, line), *(body if text.content else body[3:])]
        fold = {"+": "open", "-": "closed"}.get(match["fold"], "")
        tokens[index : end + 1] = wrap("box", line, inner, kind=match["kind"].lower(), fold=fold)


def indented_box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a box or a tab of Material for MkDocs, whose content is indented below it."""
    text = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]].rstrip()
    match = _BOX.fullmatch(text) or _TAB.fullmatch(text)
    if not match or state.is_code_block(start):
        return False
    indent, stop = state.sCount[start] + _INDENT, start + 1
    for line in range(start + 1, end):
        if not state.isEmpty(line):
            if state.sCount[line] < indent:
                break
            stop = line + 1
    parts = match.groupdict("")
    kind = parts.get("kind", "").lower()
    # "!!! Important news" is an exclamation.
    if (stop == start + 1 and not parts["title"]) or (parts.get("words") and kind not in KINDS):
        return False
    if silent:
        return True
    name = "box" if kind else "tab"
    opening = state.push(f"{name}_open", "", 1)
    fold = {"???+": "open", "???": "closed"}.get(parts.get("fold", ""), "")
    opening.map = [start, stop]
    opening.meta = {"kind": kind, "fold": fold, "marks": parts.get("marks", "")}
    state.tokens += _title(parts["title"] or parts.get("words", ""), start)
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, stop
    state.md.block.tokenize(state, start + 1, stop)
    state.blkIndent, state.lineMax = outer
    state.push(f"{name}_close", "", -1)
    state.line = stop
    return True


def _title(text: str, line: int) -> list[Token]:
    unparsed = Token("inline", "", 0, map=[line, line + 1], children=[], content=text)
    return wrap("box_title", line, [unparsed]) if text else []


class BoxRenderer(HtmlRenderer):
    """Renders the ``box`` and ``tab`` tokens, and colon fences that name a kind of box."""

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
        """The rendered title of a box or tab, which may be empty."""
        holder = nodes.inline()
        if token.children and token.children[0].type == "box_title":
            self.fill(holder, token.children[0])
        return holder.children

    def render_box_title(self, token: SyntaxTreeNode) -> None:
        """Do nothing: ``title_of`` has rendered it for its box."""

    def render_box(self, token: SyntaxTreeNode) -> None:
        box = self.add_box(token, token.meta["kind"], self.title_of(token), token.meta["fold"])
        self.fill(box, token)

    def render_tab(self, token: SyntaxTreeNode) -> None:
        title = self.title_of(token)
        has_tabs = directives.directive("tab-set", self.language_module_rst, self.document)[0]
        box = self.add_tab(token, title) if has_tabs else self.add_box(token, "note", title)
        self.fill(box, token)

    def add_tab(self, token: SyntaxTreeNode, title: list[nodes.Node]) -> nodes.Element:
        """Add a sphinx-design tab, starting a tab set if needed, and return its content node."""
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
