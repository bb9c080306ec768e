"""Rewrite what kramdown, Jekyll's Markdown, reads otherwise than CommonMark does."""

from __future__ import annotations

import re

from benchpost.importer.code import outside_code
from benchpost.importer.jekyll.html_blocks import end_blocks, unindent
from benchpost.importer.jekyll.tables import github_table
from benchpost.importer.maths import with_dollars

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


def convert(text: str) -> str:
    text = outside_code(_TAG, _on_adjacent_lines, with_dollars(text), has_indented_code=False)
    text = outside_code(_EXTENSION, _extension, end_blocks(unindent(text)))
    return outside_code(_TABLE, lambda table: github_table(table[0]), text)


def _on_adjacent_lines(tag: re.Match[str]) -> str:
    """Liquid leaves a blank line for an attribute that it omits, which would end the tag."""
    return re.sub(r"\n\s*\n", "\n", tag[0]) if "=" in tag[0] else tag[0]


def _extension(match: re.Match[str]) -> str:
    if match["raw"] is not None:
        return match["raw"]
    if match["short"]:
        return f"\n**{match['short']}**:{match['long']}\n"
    if match["end"]:
        return "<!-- -->"
    return match["math"] or "\\%"  # MyST would drop the line as a comment.
