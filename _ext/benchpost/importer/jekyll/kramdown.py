"""Rewrite what kramdown, Jekyll's Markdown, reads otherwise than CommonMark does."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

from benchpost.importer.code import Code, blocks
from benchpost.importer.jekyll.tables import github_table

if TYPE_CHECKING:
    from collections.abc import Callable

_VERBATIM = re.compile(
    r"(?P<fence>^[ \t]*(?P<marks>`{3,}).*?^[ \t]*(?P=marks)[ \t]*$)"
    r"|<(?P<tag>pre|script|style|textarea)\b(?:[^<]|<(?!/?(?P=tag)\b))*+</(?P=tag)>",
    re.DOTALL | re.MULTILINE,
)
_CONTAINER = re.compile(
    r"<(/?)(div|center|table|figure|details|section|article|aside|ul|ol|dl|blockquote|form)\b([^<>]*)>"
)
_TAG = re.compile(r"""<[a-z]++(?:\s++[\w-]++(?:=(?:"[^"<>]*+"|'[^'<>]*+'))?)++\s*+/?>""")
_EXTENSION = re.compile(
    r"\{::comment\}(?P<comment>(?:(?!\{:[:/]).)*+)\{:/(?:comment)?\}"
    r"|\{::nomarkdown[^{}]*\}(?P<raw>(?:(?!\{:[:/]).)*+)\{:/(?:nomarkdown)?\}"
    r"|^\*\[(?P<short>[^\]\n]+)\]:(?P<long>[^\n]*)"
    r"|(?P<end>^\^[ \t]*$)"
    r"|(?P<math>\$\$(?:[^$]|\$(?!\$))*+\$\$|\\begin\{(?:(?!\\(?:begin|end)\{).)*+)"
    r"|^%",
    re.DOTALL | re.MULTILINE,
)
_TABLE = re.compile(r"(?:\A|(?<=\A\n)|(?<=\n\n)) {0,3}\|.*(?:\n *\|.*)*(?=\n\s*\n|\n\{:|\s*\Z)")


def convert(text: str) -> str:
    text = _outside_code(_TAG, _on_adjacent_lines, text, has_indented_code=False)
    text = _outside_code(_EXTENSION, _extension, _unindent_html(text))
    return _outside_code(_TABLE, lambda table: github_table(table[0]), text)


def _outside_code(
    pattern: re.Pattern[str],
    change: Callable[[re.Match[str]], str],
    text: str,
    has_indented_code: bool = True,
) -> str:
    code = Code(text, has_indented_code=has_indented_code)
    return pattern.sub(lambda match: match[0] if match.start() in code else change(match), text)


def _on_adjacent_lines(tag: re.Match[str]) -> str:
    """Liquid leaves a blank line for an attribute that it omits, which would end the tag."""
    return re.sub(r"\n\s*\n", "\n", tag[0]) if "=" in tag[0] else tag[0]


def html_as_markdown(html: str) -> str:
    """Markdown leaves HTML alone until a blank line, after which an indented line is code."""
    parts = [""]
    for text, verbatim in _pieces(html):
        parts[-1] += re.sub(r"(?<!\s)\s*\n\s*", "\n", text)
        if verbatim and verbatim["fence"]:
            parts += [textwrap.dedent(verbatim[0]), ""]
        elif verbatim:
            parts[-1] += verbatim[0]
    parts[::2] = (part.strip() and f"<div>\n{part.strip()}\n</div>" for part in parts[::2])
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"


def _pieces(html: str) -> list[tuple[str, re.Match[str] | None]]:
    """Each stretch whose white space means nothing, and the code or script that follows it."""
    found = list(_VERBATIM.finditer(html))
    starts = [0, *(match.end() for match in found)]
    return [
        (html[start : match.start() if match else None], match)
        for start, match in zip(starts, [*found, None], strict=True)
    ]


def _unindent_html(text: str) -> str:
    """To kramdown an element lasts until its closing tag, so nothing in it is indented code."""
    lines = text.split("\n")
    holds_markdown: list[bool] = []
    for kind, start, end in blocks(text):
        block = "\n".join(lines[start:end])
        if kind == "code_block" and holds_markdown:
            if holds_markdown[-1] and not block.lstrip().startswith("<"):
                continue
            lines[start:end] = _unindented(block).split("\n")
        elif kind != "html_block":
            continue
        for closes, name, attributes in _CONTAINER.findall(block):
            if closes:
                del holds_markdown[-1:]
            else:
                holds_markdown.append(name == "details" or "markdown" in attributes)
    return "\n".join(lines)


def _unindented(html: str) -> str:
    parts = []
    for text, verbatim in _pieces(html):
        parts.append(re.sub(r"(?m)^[ \t]+", "", text))
        if verbatim:
            parts.append(textwrap.dedent(verbatim[0]) if verbatim["fence"] else verbatim[0])
    return "".join(parts)


def _extension(match: re.Match[str]) -> str:
    if match["comment"] is not None:
        return f"<!--{match['comment'].replace('--', '- -')}-->"
    if match["raw"] is not None:
        return match["raw"]
    if match["short"]:
        return f"\n**{match['short']}**:{match['long']}\n"
    if match["end"]:
        return "<!-- -->"
    return match["math"] or "\\%"  # MyST would drop the line as a comment.
