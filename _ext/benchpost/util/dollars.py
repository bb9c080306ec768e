"""Inline maths by GitHub's rules, under which prices and shell variables are text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.rules_block import paragraph

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

MATH = re.compile(
    r"""\$`(?P<quoted>[^`]+)`\$
    | \$\$(?P<double>(?:\\.|[^$`\\])++)\$\$
    | (?<![A-Za-z0-9$])\$(?![\s$)\]},.;:])(?P<single>(?:\\.|[^$`\\])++)(?<![\s(])\$(?![A-Za-z0-9${])
    """,
    re.VERBOSE | re.DOTALL,
)
# "$5 or 6$": an amount, then words, and nothing of TeX.
_AMOUNT_AND_WORDS = re.compile(r"\d[\d.,]*[kKMB]?(?:\s+[^\W\d]{2,}|[，。、\u3040-\u9fff])[^\\^_=]*")
# A formula, then more than a label on its last line.
_MATH_AND_PROSE = re.compile(
    r"\$\$\$|\$\$(?:\\.|[^$\\]|\$(?!\$))*+\$\$++(?![ \t]*(?:\([^)$\n]+\)[ \t]*)?(?:\n|\Z))",
    re.DOTALL,
)
_LINES_OF_MATH = re.compile(
    r"\$\$(?![^\n]*\$\$)(?:(?!\$\$|\n[ \t>]*\n)[^`])++\$\$[ \t]*(?:\([^)$\n]+\)[ \t]*)?$",
    re.MULTILINE,
)


def prose_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a line that has a formula and then words as a paragraph.

    MyST would take all up to the next line that ends in ``$$`` for one formula.
    """
    is_prose = _MATH_AND_PROSE.match(state.src, state.bMarks[start] + state.tShift[start])
    return bool(is_prose) and paragraph(state, start, end, silent)


def ends_paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a paragraph above a formula of several lines, as one may look like a list or a rule."""
    first = state.bMarks[start] + state.tShift[start]
    if not silent or state.sCount[start] < state.blkIndent:
        return False
    if not state.src.startswith("$$", first):
        return False
    is_inside_one = state.src.count("$$", state.bMarks[state.line], first) % 2
    return not is_inside_one and bool(_LINES_OF_MATH.match(state.src, first, state.eMarks[end - 1]))


def inline_math(state: StateInline, silent: bool) -> bool:
    """Read a formula between dollars, if one starts here."""
    if state.src[state.pos] != "$":
        return False
    match = MATH.match(state.src, state.pos, state.posMax)
    if not match or _AMOUNT_AND_WORDS.fullmatch(match["single"] or ""):
        return False
    if not silent:
        before, after = state.src[: match.start()], state.src[match.end() :]
        is_alone = match["double"] and not (
            before.rpartition("\n")[2].strip() or after.partition("\n")[0].strip()
        )
        is_display = is_alone or "\n" in (match["double"] or "")
        token = state.push("math_inline_double" if is_display else "math_inline", "math", 0)
        token.content = match["quoted"] or match["double"] or match["single"]
    state.pos = match.end()
    return True
