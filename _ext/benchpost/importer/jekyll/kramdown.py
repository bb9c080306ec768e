"""Rewrite what kramdown, Jekyll's Markdown, reads otherwise than CommonMark does."""

from __future__ import annotations

import re
from functools import partial

from benchpost.importer.markup.code import find_blocks, sub_outside_code
from benchpost.importer.markup.html_blocks import end_blocks, unindent
from benchpost.importer.markup.maths import convert_brackets
from benchpost.markdown.html.tags import TAG

COMMENT = re.compile(r"\{::comment\}(?:(?!\{:[:/]).)*+\{:/(?:comment)?\}", re.DOTALL)
_TAG = re.compile(r"""<[a-z]++(?:\s++[\w-]++(?:=(?:"[^"<>]*+"|'[^'<>]*+'))?)++\s*+/?>""")
_EXTENSION = re.compile(
    r"\{::nomarkdown[^{}]*\}(?P<raw>(?:(?!\{:[:/]).)*+)\{:/(?:nomarkdown)?\}"
    r"|^\*\[(?P<short>[^\]\n]+)\]:(?P<long>[^\n]*)"
    r"|(?P<end>^\^[ \t]*$)"
    r"|(?P<math>\$\$(?:[^$]|\$(?!\$))*+\$\$|\\begin\{(?:(?!\\(?:begin|end)\{).)*+)"
    r"|^%",
    re.DOTALL | re.MULTILINE,
)
_TABLE = re.compile(r"(?:\A|(?<=\A\n)|(?<=\n\n)) {0,3}\|.*(?:\n *\|.*)*(?=\n\s*\n|\n\{:|\s*\Z)")
_STRONG = re.compile(r"\$\$[^$]*\$\$|(?<![\w\\*])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*")
_OPENED_BLOCK = re.compile(
    r"^<(?:div|section|details|center|article|aside|blockquote)\b[^<>]*> *\n(?=[^<\s])",
    re.MULTILINE,
)
_NOTE_ABOVE_DEFINITION = re.compile(r"^\[\^[^][]+\]:.*\n(?=\[(?!\^)[^][]+\]:)", re.MULTILINE)
# The elements that kramdown reads as part of a paragraph, even on a line of their own.
_SPAN_ALONE = re.compile(
    r" {0,3}<(?:a|abbr|acronym|b|bdo|big|button|cite|del|dfn|em|font|i|ins|label|mark|q|s|small"
    r"|span|strike|strong|sub|sup|time|u)(?:\s[^<>]*)?>\s*",
    re.IGNORECASE,
)


def convert(text: str, *, parses_block_html: bool = False) -> str:
    """Rewrite kramdown's formulas, HTML, extensions and tables."""
    if parses_block_html:
        text = sub_outside_code(_OPENED_BLOCK, lambda tags: f"{tags[0]}\n", text)
    text = sub_outside_code(_NOTE_ABOVE_DEFINITION, lambda note: f"{note[0]}\n", text)
    text = sub_outside_code(
        _TAG, _on_adjacent_lines, convert_brackets(text), has_indented_code=False
    )
    text = sub_outside_code(_EXTENSION, _extension, _join_spans(end_blocks(unindent(text))))
    html = {n for kind, *span in find_blocks(text) if kind == "html_block" for n in range(*span)}
    text = sub_outside_code(_STRONG, partial(_strong, html), text)
    return sub_outside_code(_TABLE, lambda table: _github_table(table[0]), text)


def _on_adjacent_lines(tag: re.Match[str]) -> str:
    """Remove the blank lines that Liquid left inside a tag, since they would end it."""
    return re.sub(r"\n\s*\n", "\n", tag[0]) if "=" in tag[0] else tag[0]


def _join_spans(text: str) -> str:
    """Join a lone ``<span>`` to the Markdown below it, which CommonMark would take for HTML."""
    if "<" not in text:
        return text
    lines = text.split("\n")
    for kind, start, end in reversed(find_blocks(text)):
        is_span = kind == "html_block" and _SPAN_ALONE.fullmatch(lines[start])
        if is_span and re.search(r"[*_`\[]", TAG.sub("", "\n".join(lines[start:end]))):
            lines[start : start + 2] = [" ".join(map(str.strip, lines[start : start + 2]))]
    return "\n".join(lines)


def _strong(html_lines: set[int], match: re.Match[str]) -> str:
    """CommonMark does not end bold text between punctuation and a letter, as in ``**(i)**th``."""
    edge = (match[1] or "")[-1:] + match.string[match.end() : match.end() + 1]
    if not re.fullmatch(r"\W[A-Za-z\d]", edge):
        return match[0]
    is_html = match.string.count("\n", 0, match.start()) in html_lines
    return match[0] if is_html else f"<strong>{match[1]}</strong>"


def _extension(match: re.Match[str]) -> str:
    if match["raw"] is not None:
        return match["raw"]
    if match["short"]:
        return f"\n**{match['short']}**:{match['long']}\n"
    if match["end"]:
        return "<!-- -->"
    if match["math"]:
        return _formula(match)
    return "\\%"  # MyST would drop the line as a comment.


def _formula(match: re.Match[str]) -> str:
    r"""Quote one within a line that would end at a dollar sign of its own, as in ``\text{$x$}``."""
    inner = re.fullmatch(r"\$\$([^`\n]*(?<!\\)\$[^`\n]*)\$\$", match[0])
    line_start = match.string.rfind("\n", 0, match.start()) + 1
    is_in_sentence = re.search(r"[^\W\d]", match.string[line_start : match.start()])
    return f"$`{inner[1].strip()}`$" if inner and is_in_sentence else match[0]


_RULE = re.compile(r"[|+: \t]*+[-=][-=|+: \t]*")


def _github_table(text: str) -> str:
    """Give a table one header, one rule, no longer row, and escaped pipes in code.

    ``text`` has only lines that start with a pipe. It is kept if it needs no change.
    """
    text = re.sub(r"`[^`\n]*`", lambda span: re.sub(r"(?<!\\)\|", r"\\|", span[0]), text)
    lines = [line.strip() for line in text.strip().split("\n")]
    # Further down, single dashes are cells that have no value.
    rules = [
        number
        for number, line in enumerate(lines)
        if _RULE.fullmatch(line) and (number < 2 or re.search("--|==|:", line))
    ]
    rows = [_cells(line) for number, line in enumerate(lines) if number not in rules]
    if not rows or (len(lines) == 1 and not lines[0].endswith("|")):
        return text
    width = max(map(len, rows))
    # Of several header rows, the first stays one. A rule at the top or bottom is only a border.
    under = next((n for n in rules if n == 1 or (n and n < len(lines) - 1)), None)
    rule = _cells(lines[under].replace("+", "|")) if under else []
    is_plain = 1 in rules and not re.search("[+=]", "".join(lines[number] for number in rules))
    if is_plain and len(rule) == len(rows[0]) == width:
        return text
    header = rows.pop(0) if rule else []
    rule = [re.sub("[^:]+", "---", cell.strip()) if "-" in cell else "---" for cell in rule]
    table = [header + [" "] * (width - len(header)), (rule + ["---"] * width)[:width], *rows]
    start = text[: text.index("|")]
    return start + f"\n{start}".join(f"|{'|'.join(row)}|" for row in table)


def _cells(line: str) -> list[str]:
    return re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
