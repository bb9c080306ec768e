"""Convert what the extensions of Python-Markdown add within a line."""

from __future__ import annotations

import html
import re
import textwrap
from typing import TYPE_CHECKING

from benchpost.importer.markup import elements
from benchpost.importer.markup.code import fenced_lines, sub_outside_code

if TYPE_CHECKING:
    from collections.abc import Collection

ICON = re.compile(r":(?:material|octicons|fontawesome|simple)-[\w-]+:(?:\{[^{}\n]*\})? ?")

_FORMULA = r"\$\$[^$]*\$\$|\$[^$\n]+\$|\]\([^()\s]*\)|<[^<>\n]*>|\bhttps?://\S+|\[\^[^\]\n]*\]"
_MARKS = {
    "mark": {"mark": r"(?<![=\w])==(?![\s=])([^=\n]+)(?<![\s\\])=="},
    "caret": {"ins": r"\^\^(?!\s)([^^\n]+)(?<![\s\\])\^\^", "sup": r"\^([^\s^]+)(?<!\\)\^"},
    "tilde": {"sub": r"(?<!~)~([^\s~]+)(?<!\\)~(?!~)"},
}
_KEYS = re.compile(r"(?<![\w+])\+\+([\w\"-]+(?:\+[\w\"-]+)*)\+\+")
_ATTRIBUTE = r"""[.#][\w:.+/-]+|[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}"']+)|download|data-[\w-]+"""
_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n)){1,4000}?"
# In TeX, "_{k=0}" is a subscript.
_TEX = rf"\$\${_PARAGRAPH}\$\$|\\begin\{{{_PARAGRAPH}\\end\{{|\$(?=\S)[^$\n]+(?<=\S)\$(?!\d)"
_ATTRIBUTES = re.compile(
    rf"{_TEX}|(?:(?<=[)\]*_`>])|(?P<apart>^ *+|(?<! ) ++(?=[^\n{{]*\{{[^\n{{]*$)))"
    rf"\{{:? *(?P<list>(?:(?:{_ATTRIBUTE})[ ,]*+)++)\}}",
    re.MULTILINE,
)
_SPACED_ADDRESS = re.compile(r"""(?<=\]\()(?:https?|mailto):[^\s()]*+(?: +[^\s()"']++)+(?=\))""")
_DEFINITION = re.compile(r"""(?m)^ *\[(?!\^)([^\]\n]+)\]: *(?:\n +)?\S+(?: +["'(].*["')])? *$""")
_BEFORE_FOOTNOTE = re.compile(r"(?<!\])\[(?!\^)([^\[\]]+)\](?=\[\^)")
_DIAGRAM = re.compile(
    r"""(?m)^<(pre|div) class=["']mermaid["'][^<>]*>((?:[^<]|<(?!/\1>))*+)</\1>"""
)
_ABBREVIATION = re.compile(r"^\*\[([^\]\n]+)\]:(.*)", re.MULTILINE)
_LANGUAGE_OF_SPAN = re.compile(r"(?<=`)#![\w+-]+ (?=[^`\n]+`)")
_ANNOTATION = re.compile(r"(?<=\(\d\))!(?=\s*(?:-->|\*/)?$)")


def convert(text: str, extensions: Collection[str]) -> str:
    """Convert icons, keys, marks and attributes. ``extensions`` names those that are on."""
    text = sub_outside_code(_DIAGRAM, _diagram, text, has_indented_code=False, is_mdx=True)
    text = sub_outside_code(ICON, lambda _: "", text, has_indented_code=False)
    for extension in _MARKS.keys() & set(extensions):
        for tag, pattern in _MARKS[extension].items():
            text = _marked(text, tag, pattern)
    if "keys" in extensions:
        text = sub_outside_code(_KEYS, _keys, text)
    text = sub_outside_code(_ATTRIBUTES, _attributes, text, has_indented_code=False)
    text = sub_outside_code(_SPACED_ADDRESS, lambda match: match[0].replace(" ", "%20"), text)
    text = sub_outside_code(_ABBREVIATION, lambda match: f"\n**{match[1]}**:{match[2]}\n", text)
    text = sub_outside_code(re.compile(r"(?m)^\[TOC\]$"), lambda _: "", text)
    lines = _definitions_last(text).split("\n")
    in_code = fenced_lines(lines)
    patterns = (
        _ANNOTATION if number in in_code else _LANGUAGE_OF_SPAN for number in range(len(lines))
    )
    return "\n".join(pattern.sub("", line) for pattern, line in zip(patterns, lines, strict=True))


def _definitions_last(text: str) -> str:
    """Move link definitions to the end, keeping the later of two as Python-Markdown did."""
    found: dict[str, str] = {}

    def taken(match: re.Match[str]) -> str:
        found[" ".join(match[1].lower().split())] = match[0].strip()
        return ""

    text = sub_outside_code(_DEFINITION, taken, text, has_indented_code=False)
    # To CommonMark, the footnote in "[text][^1]" would be the link's label.
    text = sub_outside_code(
        _BEFORE_FOOTNOTE, lambda m: m[0] + "[]" * (" ".join(m[1].lower().split()) in found), text
    )
    return "\n".join([text.rstrip(), "", *found.values(), ""]) if found else text


def _marked(text: str, tag: str, pattern: str) -> str:
    found = re.compile(rf"{_FORMULA}|\\.|{pattern}")
    return sub_outside_code(found, lambda m: f"<{tag}>{m[1]}</{tag}>" if m[1] else m[0], text)


def _diagram(match: re.Match[str]) -> str:
    source = html.unescape(re.sub("</?code>", "", match[2]))
    return elements.code("mermaid", textwrap.dedent(source).strip("\n")) + "\n"


def _keys(match: re.Match[str]) -> str:
    names = (name.strip('"').replace("-", " ").title() for name in match[1].split("+"))
    return "+".join(f"<kbd>{name}</kbd>" for name in names)


def _attributes(match: re.Match[str]) -> str:
    """Keep an id and a size. Classes and the rest only meant something to the old theme."""
    if match["list"] is None:
        return match[0]
    is_after_link = match.string[match.start() - 1 : match.start()] in (")", "]")
    line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    if match["apart"] is not None and line.strip() and not line.startswith("#"):
        return match[0] if "=" in match["list"] and "." not in match["list"][:1] else ""
    found = [
        re.sub(r"^id=['\"]?(.*?)['\"]?$", r"#\1", one)
        for one in re.findall(_ATTRIBUTE, match["list"])
    ]
    kept = [
        one
        for one in found
        if one[0] == "#" or (is_after_link and re.match("width=|height=|align=", one))
    ]
    if kept and kept[0][0] == "#" and not (line.strip() and re.fullmatch(r"#[\w-]+", kept[0])):
        return f'{match["apart"] or ""}<a id="{kept[0][1:]}"></a>'
    quoted = (re.sub(r"=['\"]?(.*?)['\"]?$", r'="\1"', one) for one in kept)
    return f"{match['apart'] or ''}{{{' '.join(quoted)}}}" if kept else ""
