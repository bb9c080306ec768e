"""Find the dated lists under headings such as "Latest News", and merge them into ``news.yml``."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.markup.code import CodeRanges, format_fence
from benchpost.importer.model import HOME, ImportedPage
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import Site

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
class NewsItem:
    """One item of a list, with any below it."""

    date: str
    text: str
    """Markdown on one line."""
    items: list[NewsItem] = field(default_factory=list)
    is_folded: bool = False


@dataclass(frozen=True)
class NewsList:
    """The items that a page listed, and what remains of the page."""

    items: list[NewsItem]
    rest: str
    """The page, with a ``{news}`` directive of the same length in place of the list."""


def extract_news_list(text: str, title: str = "") -> NewsList:
    """Take the dated items out of a page. Those without a readable date stay in it."""
    lines = text.split("\n")
    items: list[NewsItem] = []
    taken: set[int] = set()
    section = _find_news_section(lines, title, CodeRanges(text))
    level, is_folded = -1, False
    for number in section:
        line = lines[number]
        is_folded |= "<details" in line
        bullet = _BULLET.match(line)
        indent = len(line) - len(line.lstrip())
        is_html = "<li" in line
        if (
            bullet
            and level >= 0
            and indent > level + 1
            and not (is_html and _parse_item(bullet[2]))
        ):
            items[-1].items.append(_parse_item(bullet[2]) or NewsItem("", bullet[2]))
        elif bullet and (item := _parse_item(bullet[2])):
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
    return NewsList(items, _replace_with_directive(lines, taken, section, items) if items else text)


def _continues(line: str, follows_item: bool, is_indented: bool) -> bool:
    return (follows_item or is_indented) and not re.match(r"\s*(?:#|---|```|\[[^\]]+\]:)", line)


def _find_news_section(lines: list[str], title: str, code: CodeRanges) -> range:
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
            if any(_parse_item(bullet[2]) for bullet in bullets):
                return range(start + 1, end)
    return range(0)


def _parse_item(text: str) -> NewsItem | None:
    dated = _DATED.match(text)
    try:
        return NewsItem(parse_date(dated[1]).isoformat(), dated[2]) if dated else None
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


def _replace_with_directive(
    lines: list[str], taken: set[int], section: range, items: list[NewsItem]
) -> str:
    first = min(taken)
    if not any(_BULLET.match(lines[n]) for n in section if n not in taken):
        # What held the list together, or told people how to keep it, goes with it.
        for step, number in [(-1, first - 1), *((1, n + 1) for n in taken)]:
            while number in section and _WRAPPER.fullmatch(lines[number]):
                taken, number = taken | {number}, number + step
    folded = sum(item.is_folded for item in items)
    options = f":limit: {len(items) - folded or folded}"
    options += f"\n:more: {folded}" if 0 < folded < len(items) else ""
    directive = f"\n{format_fence('{news}', options)}\n"
    kept = (
        directive if n == first else line
        for n, line in enumerate(lines)
        if n == first or n not in taken
    )
    return "\n".join(kept)


_VARIABLE = re.compile(r"\{\{\s*site\.([\w.-]+)\s*\}\}")
_URL = r"(?:[^\s()]|\([^\s()]*\))+"
_ONLY_A_LINK = re.compile(rf"\[([^\[\]*_`\\<]+)\]\(({_URL})\)\.?")


@dataclass
class News:
    """The entries of ``news.yml``."""

    entries: list[Data] = field(default_factory=list)
    announced: dict[str, str] = field(default_factory=dict)
    """The date of each item, by the path of its page or, if it is elsewhere, its plain title."""


def collect_news(site: Site, links: Links, variables: dict[str, str]) -> News:
    """Take the lists out of the pages. Call it before their links are rewritten."""
    lists = []
    if readme := site.read_text("README.md"):
        lists.append((ImportedPage("README.md"), extract_news_list(readme).items))
        if lists[0][1]:
            text = (
                "its news list is now in news.yml; copy the README beside conf.py, put "
                "<!-- news:start --> and <!-- news:end --> around the list, and run "
                "'benchpost news sync'"
            )
            site.note("README.md", "news", text)
    for page in site.pages:
        is_news = not page.is_post and "news" in page.docname.split("/")
        if (page.dest == HOME or is_news) and page.is_published and not page.is_rst:
            found = extract_news_list(page.body, text_at(page.fields, "title"))
            page.body = found.rest
            lists.append((page, found.items))
    for page in site.announcements:
        text = inline_markdown(page.body, {})
        lists.append((page, [NewsItem(page.fields["date"], text)]))
    news = News()
    # A link-only post is in the news already.
    seen = {comparison_key(text_at(page.fields, "link")): "" for page in site.pages if page.is_post}
    for page, items in lists:
        earlier = dict(seen)
        at_root = ImportedPage(page.source, "news.yml", page.collection, urls=page.urls)
        for item in items:
            for one in (item, *item.items):  # news.yml has no variables.
                one.text = _VARIABLE.sub(lambda found: variables.get(found[1], found[0]), one.text)
            entry = _to_entry(item, at_root, links, news)
            keys = {comparison_key(entry[key]) for key in ("link", "title", "text") if key in entry}
            is_repeat = any(item.date.startswith(earlier.get(key, "never")) for key in keys - {""})
            if entry not in news.entries and (not is_repeat or item.items):
                news.entries.append(entry)
                seen |= dict.fromkeys(keys, item.date[:4])
    news.entries.sort(key=lambda entry: entry["date"], reverse=True)
    return news


def _to_entry(item: NewsItem, page: ImportedPage, links: Links, news: News) -> Data:
    entry: Data = {"date": item.date} if item.date else {}
    if only := _ONLY_A_LINK.fullmatch(item.text):
        title, url = only.groups()
        if target := links.page_for(page, url):
            url = target.dest.replace(" ", "%20") + "".join(url.partition("#")[1:])
            if item.date:
                news.announced[target.dest] = item.date
        else:
            url = links.target(page, url)
            if item.date:
                news.announced[comparison_key(title)] = item.date
        entry |= {"title": html.unescape(title).strip(), "link": url}
    else:
        entry["text"] = links.rewrite(page, item.text)
    if item.items:
        entry["items"] = [_to_entry(child, page, links, news) for child in item.items]
    return entry


def comparison_key(text: str) -> str:
    """A title or address without its case, scheme and punctuation."""
    return re.sub(r"^https?://(?:www\.)?|\W", "", text).lower()
