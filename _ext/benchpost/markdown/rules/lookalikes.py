"""Keep a Liquid tag visible. MyST's attribute syntax would take ``{% … %}`` for a comment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markdown_it.rules_block import paragraph

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline


def tag_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_tag = state.src.startswith("{%", state.bMarks[start] + state.tShift[start])
    return is_tag and paragraph(state, start, end, silent)


def tag_opening(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{%", state.pos):
        return False
    if not silent:
        state.pending += "{%"
    state.pos += 2
    return True
