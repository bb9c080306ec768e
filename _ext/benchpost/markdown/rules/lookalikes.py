"""Keep text visible that MyST would mistake for a comment or an attribute list."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.rules_block import paragraph
from mdit_py_plugins.myst_blocks.index import line_comment

from benchpost.markdown.tokens import report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

_BRACED = re.compile(r"\{(?!:)[^{}]*\}\s*")
# What MyST reads from the line above a block. Above a fence, any key may be a directive's option.
_BLOCK_ATTRIBUTE = re.compile(
    r"[{\s](?:[.#]|(?:class|id|style|start|attribution|lineno-start|emphasize-lines)=)"
)
_FENCES = ("```", "~~~", ":::")
# A Liquid tag or empty braces, also where "[text]" before them would make a span.
_NO_ATTRIBUTES = re.compile(r"\[(?=[^\[\]]*+\]\{(?:%|\s*\}))|\{%|\{\s*\}")
_CODE_SPAN = re.compile(r"\\.|(?<!`)(`++).+?(?<!`)\1(?!`)", re.DOTALL)
_MAX_LINES_IN_SPAN = 5
_PER_CENT = re.compile(r"% of (?!course)")


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def braced_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Block rule: a line in braces that sets no known attribute is a paragraph."""
    text = _text_of(state, start)
    sets_nothing = (
        _BRACED.fullmatch(text)
        and not _BLOCK_ATTRIBUTE.search(text)
        and not (start + 1 < end and _text_of(state, start + 1).startswith(_FENCES))
    )
    return bool(sets_nothing or text.startswith(("{%", "{{<", "{{%"))) and paragraph(
        state, start, end, silent
    )


def braces(state: StateInline, silent: bool) -> bool:
    """Inline rule: a Liquid tag or ``{}`` is text."""
    return keep_as_text(_NO_ATTRIBUTES, state, silent)


def keep_as_text(pattern: re.Pattern[str], state: StateInline, silent: bool) -> bool:
    """Take what ``pattern`` matches here as plain text, so that no later rule reads it."""
    match = pattern.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def comment_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Block rule: MyST's ``%`` comment, except after a list marker or a wrapped number."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("%", first):
        return False
    before = state.src[state.src.rfind("\n", 0, first) + 1 : first]
    # markdown-it sets "silent" when asking whether this line ends an open block.
    follows_number = silent and _text_of(state, start - 1).rstrip()[-1:].isdigit()
    if before.strip(" \t>") or follows_number or (silent and _is_in_code_span(state, start)):
        return False
    is_comment = line_comment(state, start, end, silent)
    if is_comment and not silent and _PER_CENT.match(text := _text_of(state, start)):
        message = f'"{text[:40]}" is not shown, as a line that starts with % is a comment'
        report(state, Problem(Kind.MARKUP, message, "write \\% to show it"), start)
    return is_comment


def _is_in_code_span(state: StateBlock, line: int) -> bool:
    """True if this line starts inside a code span, as a wrapped ``%rax`` may."""
    first = line
    while first > max(0, line - _MAX_LINES_IN_SPAN) and not state.isEmpty(first - 1):
        first -= 1
    spans = _CODE_SPAN.finditer(state.src, state.bMarks[first], state.eMarks[line])
    return any(span.start() < state.bMarks[line] < span.end() for span in spans)


def allow_repeated_comments(state: StateCore) -> None:
    """Do not warn of a duplicate link for ``[//]: # (text)``, a common comment idiom."""
    repeats = state.env.get("duplicate_refs", [])
    repeats[:] = (one for one in repeats if one["href"] not in ("", "#"))
