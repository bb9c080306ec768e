r"""markdown-it rules that find formulas, and leave ordinary text alone.

Dollars follow GitHub's rules, under which prices and shell variables are text. ``\(…\)`` and
``\[…\]`` are also escaped brackets, so they count only if what they hold looks like maths.
"""

from __future__ import annotations

import re
from functools import lru_cache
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

PAGE = "benchpost_page"
"""The key, in the parser's environment, of the text around the paragraph that is being read."""

# Where a script finds formulas in the finished page, their backslashes are doubled.
_ROUND = re.compile(r"(?<!\\)(\\\\?)\(((?:(?!\1[()])[^`])++)\1\)")
_SQUARE = re.compile(r"(?<!\\)(\\\\?)\[((?:(?!(?<!\\)\1[\[\]]|\n\s*\n)[^`])++)\1\]")
_COMMAND = re.compile(r"(?<![:\\])\\[A-Za-z]{2,}")
_PATH = re.compile(r"\b[A-Z]:\\|\\\w+\.[a-z]{2,4}\b")
_SCRIPT = re.compile(r"[\w)}]\^[\w{(*-]|_\{|(?<![A-Za-z\\])[A-Za-z]_\w\b")
_WORD = re.compile(r"[A-Za-z]{4}|\b(?:and|or|of|see|the)\b|[a-z]\.[a-z]\.|[^\W\x00-\u03ff]")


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


def inline_dollars(state: StateInline, silent: bool) -> bool:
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


def inline_brackets(state: StateInline, silent: bool) -> bool:
    """Read a formula between escaped brackets, if one starts here."""
    if state.src[state.pos] != "\\":
        return False
    place = (state.src, state.pos, state.posMax)
    match = _ROUND.match(*place) or _SQUARE.match(*place)
    if not match or not (tex := _tex(match)):
        return False
    is_round = match.re is _ROUND
    # On a page with obvious formulas, "\(x\)" and "\(n + 1\)" are formulas too.
    is_likely = is_round and not _WORD.search(tex) and _has_math(state.env.get(PAGE, state.src))
    if not (is_likely or is_plainly_math(tex)):
        return False
    if not silent:
        state.push("math_inline" if is_round else "math_inline_double", "math", 0).content = tex
    state.pos = match.end()
    return True


def block_brackets(state: StateBlock, start: int, end: int, silent: bool) -> bool:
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
