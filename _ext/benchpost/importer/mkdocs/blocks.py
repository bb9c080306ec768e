"""Convert the boxes, tabs, snippets and lists of Python-Markdown and PyMdown Extensions."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer.markup import elements
from benchpost.importer.markup.code import FENCE, fenced_lines, find_fences

if TYPE_CHECKING:
    from collections.abc import Callable

MAX_DEPTH = 16
MAX_SNIPPET_CHARACTERS = 5_000_000

_INDENTED = re.compile(
    r"(?P<indent> *+)(?P<mark>!!!|\?\?\?\+?|===[!+]*(?= +\"))"
    r"(?: *(?P<kind>[\w-]+)(?P<rest>[^\"]*?))? *(?:\"(?P<title>.*)\")? *"
)
_SLASHED = re.compile(r"(?P<indent> *)(?P<mark>/{3,}) *(?P<kind>[\w-]+) *(?:\|(?P<title>.*))?")
_ITEM = re.compile(r" *(?:[-*+:]|\d+\.) +")
_OPTIONS = re.compile(r"\A(?: {4}\w+:.*\n?)+")
_SNIPPET = re.compile(
    r"^(?P<indent>[ \t>]*)(?P<escape>;?)-+8<-+(?: +(?P<quote>[\"'])(?P<one>.+?)(?P=quote) *$"
    r"| *\n(?P<several>(?:.*\n){1,100}?)[ \t>]*-+8<-+ *$)",
    re.MULTILINE,
)
_SECTION_MARK = re.compile(r"(?m)^.*-+8<-+ +\[(?:start|end):[\w-]+\].*\n?")


def convert_blocks(text: str, depth: int = 0) -> str:
    """Convert the ``!!!``, ``???``, ``===`` and ``///`` blocks."""
    lines = text.split("\n")
    for start, end in find_fences([*lines, ""]):
        if end > len(lines):  # A fence that is never closed was text.
            lines[start] = re.sub("[`~]", r"\\\g<0>", lines[start])
    in_code = fenced_lines(lines)
    result, number = [], 0
    while number < len(lines):
        line = lines[number]
        marker = item[0] if (item := _ITEM.match(line)) else ""
        bare = "" if number in in_code else " " * len(marker) + line[len(marker) :]
        opening = _INDENTED.fullmatch(bare) or _SLASHED.fullmatch(bare)
        number += 1
        if not opening or depth >= MAX_DEPTH or not (opening["kind"] or opening["title"]):
            result.append(line)
            continue
        end = _end(lines, number, opening)
        content = "\n".join(line.removeprefix(opening["indent"]) for line in lines[number:end])
        if opening.re is _SLASHED:
            block, number = _convert_slashed(opening, content, depth), end + 1
        else:
            block, number = (
                _convert_indented(opening, convert_blocks(_dedented(content), depth + 1)),
                end,
            )
        block = textwrap.indent(f"{block}\n", opening["indent"])
        result.append(marker + block.lstrip() if marker else block)
    return "\n".join(result)


def _dedented(content: str) -> str:
    return re.sub(r"(?m)^ {1,4}", "", content).strip("\n")


def _end(lines: list[str], start: int, opening: re.Match[str]) -> int:
    indent, rest = opening["indent"], range(start, len(lines))
    if opening.re is _SLASHED:
        return next(
            (at for at in rest if lines[at].rstrip() == indent + opening["mark"]), len(lines)
        )
    end = next(
        (at for at in rest if lines[at].strip() and not lines[at].startswith(f"{indent}  ")),
        len(lines),
    )
    # A paragraph right below the opening line belongs to it, even if it is not indented.
    while (
        end < len(lines)
        and lines[end].strip()
        and lines[end - 1].strip()
        and not (_INDENTED.fullmatch(lines[end]) or FENCE.fullmatch(lines[end]))
    ):
        end += 1
    return end


def _convert_indented(opening: re.Match[str], content: str) -> str:
    mark, kind, title = opening["mark"], opening["kind"] or "", opening["title"] or ""
    if mark.startswith("="):
        tab = elements.tab(title, content)
        return elements.tab_set(tab) if "!" in mark else tab
    if mark.startswith("?"):
        return elements.details(title or kind.capitalize(), content, is_open="+" in mark)
    return elements.box(kind, title, content)


def _convert_slashed(opening: re.Match[str], content: str, depth: int) -> str:
    options = found[0] if (found := _OPTIONS.match(content)) else ""
    content = convert_blocks(content.removeprefix(options).strip("\n"), depth + 1)
    kind, title = opening["kind"], (opening["title"] or "").strip()
    if kind == "tab":
        return elements.tab(title, content)
    if kind == "details":
        return elements.details(title, content, is_open="open: t" in options.lower())
    if kind.endswith("caption"):
        return f'\n<p align="center"><em>{elements.inline_html(content)}</em></p>'
    if kind in ("html", "define"):
        return f"\n{content}"
    named = re.search(r"type: *(\w+)", options)
    return elements.box(named[1] if named else kind.removeprefix("admonition"), title, content)


def expand_snippets(
    text: str, read: Callable[[str], str | None], missing: Callable[[str], None]
) -> str:
    """Put in the files that ``--8<--`` names, even in code. ``missing`` is told of the others."""
    budget = MAX_SNIPPET_CHARACTERS

    def included(match: re.Match[str], depth: int) -> str:
        nonlocal budget
        if match["escape"]:
            return match[0].replace(";", "", 1)
        names = [match["one"]] if match["one"] else match["several"].split()
        parts = []
        for name in (name for name in names if not name.startswith(";")):
            part = _snippet(name, read) if depth < MAX_DEPTH and budget > 0 else None
            if part is None:
                missing(name)
                return match[0]
            budget -= len(part) + 1000
            parts.append(_SNIPPET.sub(lambda inner: included(inner, depth + 1), part))
        return textwrap.indent("\n".join(parts), match["indent"])

    return _SECTION_MARK.sub("", _SNIPPET.sub(lambda match: included(match, 0), text))


def _snippet(name: str, read: Callable[[str], str | None]) -> str | None:
    """A file, its lines as in ``file:3:9``, or its section as in ``file:name``."""
    path, _, part = name.partition(":")
    text = read(path)
    if text is None or not part:
        return text and text.rstrip("\n")
    if lines := re.fullmatch(r"(\d*)(?::(\d*))?", part):
        return "\n".join(
            text.split("\n")[max(0, int(lines[1] or 1) - 1) : int(lines[2]) if lines[2] else None]
        )
    name = re.escape(part)
    section = re.search(rf"\[start:{name}\].*\n((?:.*\n)*?).*\[end:{name}\]", text)
    return section[1].rstrip("\n") if section else None


_MARKER = re.compile(r"(?!(?:[-*] *){3,}$)(?:[-*+]|\d{1,9}\.) {1,4}(?=\S)")
_CODE_INDENT = 8


@dataclass
class _ListItem:
    """An open list item. Each field is a column number."""

    marker: int
    least: int
    """From which a line belongs to it, even after a blank line."""
    old_text: int
    new_text: int


def reindent_lists(text: str, *, nests_by_two: bool = False) -> str:
    """Indent the content of list items as CommonMark wants it.

    To CommonMark, an item's content starts below its first word. To Python-Markdown, it is whatever
    follows with no blank line between, or is indented by four to seven spaces. ``nests_by_two``
    says that an extension let two spaces do for four.
    """
    lines = text.split("\n")
    fence_ends = dict(find_fences(lines))
    items: list[_ListItem] = []
    shift, done, is_attached = 0, 0, False
    for number, line in enumerate(lines):
        if number < done:
            continue
        if not (rest := line.lstrip(" ")):
            is_attached = False
            continue
        indent, marker = len(line) - len(rest), _MARKER.match(rest)
        done = fence_ends.get(number, number + 1)
        is_fence = number in fence_ends
        if marker or is_fence or not is_attached or rest.startswith((":::", ">", "|", "#")):
            _close_items(items, indent, is_attached or nests_by_two)
            shift = _shift(items[-1], indent, is_fence) if items else 0
            if marker and indent < (items[-1].marker + _CODE_INDENT if items else 4):
                start = indent + marker.end()
                items.append(_ListItem(indent, min(start, indent + 4), start, start + shift))
        lines[number:done] = (_shifted(one, shift) for one in lines[number:done])
        is_attached = True
    return "\n".join(lines)


def _close_items(items: list[_ListItem], indent: int, two_spaces_do: bool) -> None:
    while items and indent < items[-1].least:
        if two_spaces_do and indent >= items[-1].marker + 2:
            items[-1].least = indent
        else:
            items.pop()


def _shift(item: _ListItem, indent: int, is_fence: bool) -> int:
    """How far a block of an item must move to the right."""
    is_taken_for_code = indent >= item.old_text + 4
    was_code = indent >= item.marker + _CODE_INDENT and not is_fence
    if indent < item.old_text or (is_taken_for_code and not was_code):
        return item.new_text - indent
    return item.new_text - item.old_text


def _shifted(line: str, shift: int) -> str:
    if shift < 0:
        return re.sub(rf"^ {{1,{-shift}}}", "", line)
    return line and " " * shift + line
