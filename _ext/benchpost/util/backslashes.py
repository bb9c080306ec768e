r"""Maths between ``\(`` and ``\)`` or ``\[`` and ``\]``, which are also escaped brackets."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

PAGE = "benchpost_page"
"""The key, in the parser's environment, of the text around the paragraph that is being read."""

# Where a script finds formulas in the finished page, their backslashes are doubled.
_ROUND = re.compile(r"(?<!\\)(\\\\?)\(((?:(?!\1[()])[^`])++)\1\)")
_SQUARE = re.compile(r"(?<!\\)(\\\\?)\[((?:(?!(?<!\\)\1[\[\]]|\n\s*\n)[^`])++)\1\]")
_COMMAND = re.compile(r"(?<![:\\])\\[A-Za-z]{2,}")
_PATH = re.compile(r"\b[A-Z]:\\|\\\w+\.[a-z]{2,4}\b")
_SCRIPT = re.compile(r"[\w)}]\^[\w{(*-]|_\{|(?<![A-Za-z\\])[A-Za-z]_\w\b")
_WORD = re.compile(r"[A-Za-z]{4}|\b(?:and|or|of|see|the)\b|[a-z]\.[a-z]\.|[^\W\x00-\u03ff]")


def is_plainly_math(text: str) -> bool:
    """Whether it has a TeX command, or a power or an index and no words."""
    if _COMMAND.search(text):
        return not _PATH.search(text)
    return bool(_SCRIPT.search(text)) and not _WORD.search(re.sub(r"\{[^{}]*\}", "", text))


@lru_cache(maxsize=1)
def _has_math(source: str) -> bool:
    prose = re.sub(r"`++[^`]*+`++", "", source)
    return any(is_plainly_math(_tex(match)) for match in _ROUND.finditer(prose))


def _tex(match: re.Match[str]) -> str:
    is_doubled = len(match[1]) == 2
    return (re.sub(r"\\([\\_*])", r"\1", match[2]) if is_doubled else match[2]).strip()


def inline_math(state: StateInline, silent: bool) -> bool:
    """Read a formula between escaped brackets, if one starts here."""
    if state.src[state.pos] != "\\":
        return False
    place = (state.src, state.pos, state.posMax)
    match = _ROUND.match(*place) or _SQUARE.match(*place)
    if not match or not (tex := _tex(match)):
        return False
    is_round = match.re is _ROUND
    # Beside formulas that are plain, "\(x\)" and "\(n + 1\)" are formulas too.
    is_likely = is_round and not _WORD.search(tex) and _has_math(state.env.get(PAGE, state.src))
    if not (is_likely or is_plainly_math(tex)):
        return False
    if not silent:
        state.push("math_inline" if is_round else "math_inline_double", "math", 0).content = tex
    state.pos = match.end()
    return True


def block_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a formula that has its lines to itself, before one is taken for a list or a rule."""
    first = state.bMarks[start] + state.tShift[start]
    match = _SQUARE.match(state.src, first, state.eMarks[end - 1])
    if not match or state.is_code_block(start) or state.sCount[start] < state.blkIndent:
        return False
    stop = start + match[0].count("\n") + 1
    # Without the marks of an enclosing quotation.
    own = _SQUARE.fullmatch(state.getLines(start, stop, state.blkIndent, False).strip())
    if not own:
        return False
    tex = _tex(own)
    if not (is_plainly_math(tex) or ("=" in tex and not _WORD.search(tex))):
        return False
    if not silent:
        token = state.push("math_block", "math", 0)
        token.content, token.map = tex, [start, stop]
        state.line = stop
    return True
