"""Boxes as others write them: ``> [!NOTE] Title``, ``!!! note "Title"`` and ``=== "Tab"``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.token import Token

from benchpost.markdown.tokens import line_of, partner, wrap

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore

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
