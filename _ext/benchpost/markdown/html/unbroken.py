"""Keep a script, style, comment or the like in one piece across its blank lines.

CommonMark does so only where it starts the block. Inside a ``<div>``, as notebooks and plotting
libraries write it, whatever follows a blank line would be read as Markdown.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from markdown_it.rules_block import html_block as commonmark_block

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

_OPENING = re.compile(
    r"<!--(?!-?>)|<(audio|iframe|pre|script|style|svg|textarea|video)(?=[\s>])", re.IGNORECASE
)


def html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_html = commonmark_block(state, start, end, silent)
    if silent or not is_html:
        return is_html
    position = state.bMarks[start]
    while opening := _OPENING.search(state.src, position, state.eMarks[state.line - 1]):
        position = _end_of(opening, state.eMarks[state.line - 1]) or opening.end()
        last = bisect_left(state.eMarks, position)
        if last >= end or any(_is_outside(state, line) for line in range(state.line, last + 1)):
            break
        if last >= state.line:
            rest = (n for n in range(last + 1, end) if state.isEmpty(n) or _is_outside(state, n))
            state.line = next(rest, end)
    token = state.tokens[-1]
    token.map = [start, state.line]
    token.content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def _end_of(opening: re.Match[str], block_end: int) -> int | None:
    """It was left open if another like it, or a code fence after the block, comes first."""
    closing = rf"</{opening[1]}\s*>" if opening[1] else "-->"
    pattern = re.compile(rf"({closing})|({opening[0]}(?![\w-]))|^[ >]*```", re.I | re.MULTILINE)
    for found in pattern.finditer(opening.string, opening.end()):
        if found.lastindex or found.start() > block_end:
            return found.end() if found[1] else None
    return None


def _is_outside(state: StateBlock, line: int) -> bool:
    return state.sCount[line] < state.blkIndent and not state.isEmpty(line)
