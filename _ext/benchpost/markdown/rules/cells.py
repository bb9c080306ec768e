"""Table rows with more cells than the header, whose last cells GitHub drops without a word."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from markdown_it.rules_block import table as github_table

from benchpost.markdown.tokens import line_of, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_BORDER = re.compile(r"(?<!\\)\|")
_SPAN_OR_BORDER = re.compile(
    r"\\.|(`++).+?(?<!`)\1(?!`)|\$\$[^$]+\$\$|(?<![\w$])\$(?![\s\d])[^$]+(?<![\s|])\$(?!\w)|\|"
)
_UNSEEN = re.compile(r"<!--.*?-->|</?(?!img)\w+[^<>]*>|\{:[^{}]*\}|[\s|\u200b]")


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a ``|`` inside code or a formula where the row is otherwise too long."""
    # Nearly every line comes this way, and the one below it nearly always settles the matter.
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
        if len(_split(text, _BORDER)) > len(cells):
            _refill(state, cells, text)
    return True


def _refill(state: StateBlock, cells: list[Token], row: str) -> None:
    written = _split(row, _SPAN_OR_BORDER)
    if len(written) < len(cells):  # Stray backticks or dollars, then.
        written = _split(row, _BORDER)
    for cell, text in zip(cells, written, strict=False):
        cell.content = text.replace("\\|", "|").strip()
    if _UNSEEN.sub("", dropped := "|".join(written[len(cells) :]).strip()):
        message = f'the row has more cells than the header, so "{dropped[:60]}" is not shown'
        remedy = "add a column, or write \\| for a bar inside a cell"
        report(state, Problem(Kind.MARKUP, message, remedy), line_of(cells[0]))


def _split(row: str, pattern: re.Pattern[str]) -> list[str]:
    borders = [-1, *(m.start() for m in pattern.finditer(row) if m[0] == "|"), len(row)]
    cells = [row[left + 1 : right] for left, right in pairwise(borders)]
    return cells[not cells[0] : len(cells) - (not cells[-1])]
