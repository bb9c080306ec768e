"""Put dollar signs round the formulas that MathJax or KaTeX found by their brackets."""

from __future__ import annotations

import re

from benchpost.importer.markup.code import find_blocks, sub_outside_code
from benchpost.util.math_delimiters import MATH

_WITHIN_PARAGRAPH = r"((?:[^\n]|\n(?![ \t]*\n)){1,4000}?)"
# Markdown took one backslash of the two, and left the other for the script.
_ESCAPED = re.compile(
    rf"\$\$[^$]*\$\$|(?<!\\)\\\\(?:\({_WITHIN_PARAGRAPH}\\\\\)|\[{_WITHIN_PARAGRAPH}\\\\\])"
)
# Within a line, "\[1\]" is far more often a pair of escaped brackets.
_PLAIN = re.compile(
    rf"\$\$[^$]*\$\$|(?<!\\)\\\({_WITHIN_PARAGRAPH}\\\)"
    rf"|(?:^|(?<=[ \t]{{2}}))\\\[{_WITHIN_PARAGRAPH}\\\](?=[ \t]*$)",
    re.MULTILINE,
)
_IN_DOLLARS = re.compile(r"\$\$[^$]*\$\$|(?<!\\)\$(?=\S)[^$\n]*(?<=\S)\$")
_IN_ODD_DOLLARS = re.compile(
    rf"\\\$(?=\S)([^$\n]{{1,500}}?)(?<=\S)\\?\$|{_IN_DOLLARS.pattern}"
    r"|(?<![\\\d])\$(?!\d)([^$\n`]{1,500})(?<!\\)\$(?!\d)"
)
_ANY_DOLLARS = re.compile(
    r"\$\$[^$]*\$\$|\$`[^`]+`\$|\\\$|<[a-zA-Z][\w-]*\s[\w-]+=[^<>]*>|\]\([^()\s]*\)"
    r"|\$(?=\S)(?P<tex>(?:\\.|[^$`\\\n])++)(?<=\S)\$"
)
_ESCAPE = re.compile(r"\\{3,}(?![a-zA-Z])|\\(\\[{},;!|#%_])|\\\\|\\([_*()])")


def convert_brackets(text: str, *, is_passed_through: bool = False) -> str:
    """Put dollar signs in place of a formula's brackets.

    ``is_passed_through`` says that the old Markdown reader left formulas alone.
    """
    text = sub_outside_code(_ESCAPED, lambda match: _formula(match, unescape=True), text)
    return sub_outside_code(_PLAIN, _formula, text) if is_passed_through else text


def unescape_formulas(text: str) -> str:
    """Undo, between dollar signs, the escapes that got a formula past Markdown."""
    return sub_outside_code(_IN_DOLLARS, lambda match: _ESCAPE.sub(_unescaped, match[0]), text)


def normalise_dollars(text: str) -> str:
    """Mend ``\\$x\\$`` and ``$ x $``, which a script in the browser took for formulas."""

    def mended(match: re.Match[str]) -> str:
        tex = _ESCAPE.sub(_unescaped, match[1]) if match[1] else match[2]
        is_formula = tex and re.search(r"\\[a-zA-Z]|[\^_{]|^\s*[a-zA-Z]\s*$", tex)
        is_prose = not match[0].endswith(r"\$") and re.search(r"\s[a-zA-Z]{2,}\s", match[0])
        return f"${tex.strip()}$" if is_formula and not is_prose else match[0]

    return sub_outside_code(_IN_ODD_DOLLARS, mended, text)


def quote_formulas(text: str, *, is_certain: bool) -> str:
    """Write ``$`x`$`` for each formula that GitHub's rules would take for text, as in ``$4$k``.

    ``is_certain`` says that the old site took all between dollar signs for a formula. Otherwise
    only what has a command, a power or an index counts.
    """
    if "$" not in text:
        return text
    blocks = (range(start, end) for kind, start, end in find_blocks(text) if kind == "html_block")
    html_lines = {number for block in blocks for number in block}

    def quoted(match: re.Match[str]) -> str:
        tex = match["tex"]
        if not tex or not (is_certain or re.search(r"\\[a-zA-Z]|\^|_\{", tex)):
            return match[0]
        is_in_html = html_lines and text.count("\n", 0, match.start()) in html_lines
        if MATH.match(text, match.start()) and not is_in_html:
            return match[0]
        return match[0] if re.search(r"</?[a-z]+>", tex) else f"$`{tex}`$"

    return sub_outside_code(_ANY_DOLLARS, quoted, text)


def _unescaped(match: re.Match[str]) -> str:
    return match[1] or match[2] or "\\\\"


def _formula(match: re.Match[str], unescape: bool = False) -> str:
    tex = match[1] or match[2]
    if not tex:
        return match[0]
    if unescape:
        tex = re.sub(r"\\([\\_*\[\]])", r"\1", tex)
    if match[2]:
        return f"$${tex}$$"
    is_before_word = match.string[match.end() : match.end() + 1].isalnum()
    return f"$`{tex.strip()}`$" if is_before_word else f"${tex.strip()}$"
