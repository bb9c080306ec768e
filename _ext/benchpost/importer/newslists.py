"""Read the lists of dated items that people keep under a heading such as "Latest News"."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from itertools import accumulate

from benchpost.importer.code import Code, fenced
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

_NEWS_TITLE = re.compile(
    r"\bnews\b|\bupdates\b|what.s new|announcements|新闻|动态|ニュース|お知らせ", re.IGNORECASE
)
_HEADING = re.compile(r" {0,3}(?:(#{1,6})\s|<h([1-6])\b)")
_BULLET = re.compile(r"(\s*)(?:[-*+]\s+|\d{1,3}[.)]\s+|(?:<ul>\s*)?<li\b[^<>]*>\s*)(.*)")
_DECORATION = r"(?::\w+:|[^\w\[(<]|_|</?(?:b|strong|em|i|code)>){0,12}"
_DATE = (
    r"\d{4}[-/.年]\d[\d/.月日-]{0,5}|\d\d?/(?:\d\d?/)?\d{4}"
    r"|(?:\d\d? )?[A-Z][a-z]{2,8}\.?,? (?:\d\d?,? )?\d{4}"
)
_DATED = re.compile(
    rf"{_DECORATION}[\[(]?[*_`]*({_DATE})[*_`]*\\?[\])]?:?"
    r"(?:[*_`]{1,4}+(?![^\s:])|</\w+>)*\s*[-:–—：]?(?:\s+|(?=\[))(.*)"
)
_WRAPPER = re.compile(
    r"(?:\s|</?(?:details|ul|ol|li)\b[^<>]*>|<summary\b.*?</summary>|<!--.*?-->)*+", re.IGNORECASE
)
_ANCHOR = re.compile(r"""<a\s[^<>]*?href=["']([^"']*)["'][^<>]*>(.*?)</a>""")
_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]+)\]:\s*(\S+)", re.MULTILINE)


@dataclass
class Item:
    date: str
    text: str
    """Markdown on one line."""
    items: list[Item] = field(default_factory=list)
    is_folded: bool = False


@dataclass(frozen=True)
class NewsList:
    items: list[Item]
    rest: str
    """The page, with a ``{news}`` directive of the same length in place of the list."""


def extract(text: str, title: str = "") -> NewsList:
    """Items without a readable date stay in the page."""
    lines = text.split("\n")
    items: list[Item] = []
    taken: set[int] = set()
    section = _section(lines, title, Code(text))
    level, is_folded = -1, False
    for number in section:
        line = lines[number]
        is_folded |= "<details" in line
        bullet = _BULLET.match(line)
        indent = len(line) - len(line.lstrip())
        is_html = "<li" in line
        if bullet and level >= 0 and indent > level + 1 and not (is_html and _item(bullet[2])):
            items[-1].items.append(_item(bullet[2]) or Item("", bullet[2]))
        elif bullet and (item := _item(bullet[2])):
            items.append(item)
            item.is_folded, level = is_folded, indent
        elif _WRAPPER.fullmatch(line):
            continue
        elif level >= 0 and not bullet and _continues(line, number - 1 in taken, indent > level):
            last = (items[-1].items or items)[-1]
            last.text += f" {line.strip()}"
        else:
            level = -1
            continue
        taken.add(number)
    definitions = {name.lower(): url for name, url in _DEFINITION.findall(text)}
    for item in [*items, *(child for outer in items for child in outer.items)]:
        item.text = inline_markdown(item.text, definitions)
    return NewsList(items, _without(lines, taken, section, items) if items else text)


def _continues(line: str, follows_item: bool, is_indented: bool) -> bool:
    return (follows_item or is_indented) and not re.match(r"\s*(?:#|---|```|\[[^\]]+\]:)", line)


def _section(lines: list[str], title: str, code: Code) -> range:
    """The lines under the first heading that announces news and has a dated item."""
    offsets = accumulate((len(line) + 1 for line in lines), initial=0)
    headings = [(-1, 7, title)]
    for number, (line, offset) in enumerate(zip(lines, offsets, strict=False)):
        if (heading := _HEADING.match(line)) and offset not in code:
            headings.append((number, len(heading[1] or "") or int(heading[2]), line))
        elif number and re.fullmatch(r"={3,}|-{3,}", line.strip()) and lines[number - 1].strip():
            headings.append((number, 2, lines[number - 1]))
    for place, (start, depth, words) in enumerate(headings):
        if _NEWS_TITLE.search(words):
            end = next((n for n, level, _ in headings[place + 1 :] if level <= depth), len(lines))
            bullets = filter(None, map(_BULLET.match, lines[start + 1 : end]))
            if any(_item(bullet[2]) for bullet in bullets):
                return range(start + 1, end)
    return range(0)


def _item(text: str) -> Item | None:
    dated = _DATED.match(text)
    try:
        return Item(parse_date(dated[1]).isoformat(), dated[2]) if dated else None
    except InputError:
        return None


def inline_markdown(text: str, definitions: dict[str, str]) -> str:
    """One line that needs no link definitions and little HTML."""

    def inline(match: re.Match[str]) -> str:
        url = definitions.get((match[2] or match[1]).lower())
        return f"[{match[1]}]({url})" if url else match[0]

    def link(match: re.Match[str]) -> str:
        words = re.sub(r"[\[\]]", r"\\\g<0>", match[2].strip())
        return f"[{words}]({html.unescape(match[1]).replace(' ', '%20')})"

    text = re.sub(r"\[([^\[\]]++)\](?:\[([^\[\]]*)\])?(?!\()", inline, text)
    text = re.sub(r"</?(?:li|ul|br|p)\s*/?>", " ", _ANCHOR.sub(link, text))
    for tags, mark in (("b|strong", "**"), ("i|em", "*"), ("code", "`")):
        text = re.sub(f"</?(?:{tags})>", mark, text)
    return " ".join(text.split())


def _without(lines: list[str], taken: set[int], section: range, items: list[Item]) -> str:
    first = min(taken)
    if not any(_BULLET.match(lines[n]) for n in section if n not in taken):
        # What held the list together, or told people how to keep it, goes with it.
        for step, number in [(-1, first - 1), *((1, n + 1) for n in taken)]:
            while number in section and _WRAPPER.fullmatch(lines[number]):
                taken, number = taken | {number}, number + step
    folded = sum(item.is_folded for item in items)
    options = f":limit: {len(items) - folded or folded}"
    options += f"\n:more: {folded}" if 0 < folded < len(items) else ""
    directive = f"\n{fenced('{news}', options)}\n"
    kept = (
        directive if n == first else line
        for n, line in enumerate(lines)
        if n == first or n not in taken
    )
    return "\n".join(kept)
