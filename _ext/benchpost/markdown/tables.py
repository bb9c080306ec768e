"""Parse and render tables, whether written in Markdown or in HTML."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from docutils import nodes
from markdown_it.rules_block import table as github_table

from benchpost.markdown.tokens import line_of, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token
    from markdown_it.tree import SyntaxTreeNode

    from benchpost.markdown.html.rendering import HtmlRenderer

_BORDER = re.compile(r"(?<!\\)\|")
_SPAN_OR_BORDER = re.compile(
    r"\\.|(`++).+?(?<!`)\1(?!`)|\$\$[^$]+\$\$|(?<![\w$])\$(?![\s\d])[^$]+(?<![\s|])\$(?!\w)|\|"
)
_INVISIBLE = re.compile(r"<!--.*?-->|</?(?!img)\w+[^<>]*>|\{:[^{}]*\}|[\s|\u200b]")


def parse_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a table as GitHub does, but keep a ``|`` that is inside code or a formula.

    This applies only to a row with more cells than the header. GitHub silently drops the extra
    cells; here any that remain are reported.
    """
    # Fast path: this rule sees nearly every line, and a table needs a delimiter row below it.
    below = state.bMarks[start + 1] + state.tShift[start + 1]
    if state.src[below : below + 1] not in ("|", "-", ":"):
        return False
    first = len(state.tokens)
    if not github_table(state, start, end, silent):
        return False
    rows: dict[int, list[Token]] = {}
    for token in state.tokens[first:]:
        if token.type == "inline":
            rows.setdefault(line_of(token), []).append(token)
    for line, cells in rows.items():
        text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
        if len(_split_row(text, _BORDER)) > len(cells):
            _refill_cells(state, cells, text)
    return True


def _refill_cells(state: StateBlock, cells: list[Token], row: str) -> None:
    written = _split_row(row, _SPAN_OR_BORDER)
    if len(written) < len(cells):  # The backticks or dollars were unpaired.
        written = _split_row(row, _BORDER)
    for cell, text in zip(cells, written, strict=False):
        cell.content = text.replace("\\|", "|").strip()
    if _INVISIBLE.sub("", dropped := "|".join(written[len(cells) :]).strip()):
        message = f'the row has more cells than the header, so "{dropped[:60]}" is not shown'
        remedy = "add a column, or write \\| for a bar inside a cell"
        report(state, Problem(Kind.MARKUP, message, remedy), line_of(cells[0]))


def _split_row(row: str, pattern: re.Pattern[str]) -> list[str]:
    borders = [-1, *(m.start() for m in pattern.finditer(row) if m[0] == "|"), len(row)]
    cells = [row[left + 1 : right] for left, right in pairwise(borders)]
    return cells[not cells[0] : len(cells) - (not cells[-1])]


def render_table(renderer: HtmlRenderer, token: SyntaxTreeNode) -> None:
    """Add a table to the renderer's current node. Its cells may span and hold blocks."""
    table = nodes.table(classes=["colwidths-auto"])
    renderer.copy_attributes(token, table, ("class", "id"))
    renderer.add_line_and_source_path(table, token)
    renderer.current_node.append(table)
    head, body = nodes.thead(), nodes.tbody()
    group = nodes.tgroup("", head, body)
    table.append(group)
    for part in token.children:
        if part.type == "caption":
            table.insert(0, title := nodes.title())
            renderer.fill(title, part)
            continue
        for row in [part] if part.type == "tr" else part.children:
            is_head = part.type == "thead" or row.meta.get("is_head")
            _render_row(renderer, row, head if is_head else body)
    if not head.children:
        group.remove(head)
    width = _make_rectangular([*head.children, *body.children], head_rows=len(head))
    group["cols"] = width
    group[0:0] = [nodes.colspec(colwidth=max(100 // width, 1)) for _ in range(width)]


def _render_row(renderer: HtmlRenderer, token: SyntaxTreeNode, parent: nodes.Element) -> None:
    parent.append(row := nodes.row())
    renderer.add_line_and_source_path(row, token)
    for cell in token.children:
        row.append(entry := nodes.entry())
        style = str(cell.attrs.get("style", ""))
        if align := cell.meta.get("align") or style.removeprefix("text-align:"):
            entry["classes"].append(f"text-{align}")
        for span, extra in (("colspan", "morecols"), ("rowspan", "morerows")):
            if cell.meta.get(span, 1) > 1:
                entry[extra] = cell.meta[span] - 1
        entry.source, entry.line = row.source, row.line
        holder: nodes.Element = entry
        if not cell.children or cell.children[0].type == "inline":
            entry.append(
                holder := nodes.paragraph(cell.children[0].content if cell.children else "")
            )
            holder.source, holder.line = row.source, row.line
        with renderer.current_node_context(holder):
            renderer.render_children(cell)


def _make_rectangular(rows: list[nodes.Node], head_rows: int) -> int:
    """Clip spans and pad rows as a browser would, and return the number of columns."""
    taken: list[set[int]] = [set() for _ in rows]
    for index, row in enumerate(rows):
        last_row = (head_rows if index < head_rows else len(rows)) - 1
        column = 0
        for entry in row.children:
            assert isinstance(entry, nodes.entry)
            while column in taken[index]:
                column += 1
            end = column + 1
            while end <= column + entry.get("morecols", 0) and end not in taken[index]:
                end += 1
            more_rows = min(entry.get("morerows", 0), last_row - index)
            for key, more in (("morecols", end - column - 1), ("morerows", more_rows)):
                entry.attributes.pop(key, None)
                entry.attributes.update({key: more} if more else {})
            for below in taken[index : index + more_rows + 1]:
                below.update(range(column, end))
    width = max(max(columns, default=0) + 1 for columns in taken)
    for row, columns in zip(rows, taken, strict=True):
        assert isinstance(row, nodes.row)
        row.extend(nodes.entry("", nodes.paragraph()) for _ in range(width - len(columns)))
    return width
