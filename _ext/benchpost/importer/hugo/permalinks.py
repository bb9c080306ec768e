"""The addresses that Hugo gave to pages, sections, taxonomies and feeds."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer import listings
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.model import BLOG_INDEX

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime

    from benchpost.importer.data import Data
    from benchpost.importer.hugo.config import Language
    from benchpost.importer.model import ImportedPage

_TOKEN = re.compile(r":(\w+)(?:\[(\d*|last)(:?)(\d*|last)\])?")
_NAMED_LAYOUTS = {"year": "2006", "month": "01", "day": "02"}
_NAMED_LAYOUTS |= {"monthname": "January", "weekdayname": "Monday"}
# Go spells a format with the parts of one moment. Here "-" drops the leading zeros.
_GO_LAYOUT = {"January": "%B", "Jan": "%b", "Monday": "%A", "Mon": "%a", "2006": "%Y", "002": "%j"}
_GO_LAYOUT |= {"01": "%m", "02": "%d", "03": "%I", "04": "%M", "05": "%S", "06": "%y", "15": "%H"}
_GO_LAYOUT |= {"1": "-%m", "2": "-%d", "3": "-%I", "4": "-%M", "5": "-%S", "PM": "%p", "pm": "%p"}
_GO_LAYOUT |= {"weekday": "%w", "yearday": "-%j"}  # Hugo's own.
_GO_PART = re.compile("|".join(_GO_LAYOUT))


@dataclass(frozen=True)
class ContentFile:
    """A page's place in the content folder."""

    page: ImportedPage
    language: Language
    path: str
    """With no suffix, language or ``index``."""
    kind: str
    """``page``, ``bundle`` or ``section``."""


def sanitise_path(text: str, settings: Data) -> str:
    """A path with only the characters that Hugo keeps in an address."""
    if flag_at(settings, "removepathaccents"):
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    kept = (
        c for c in text if c in "._/#+~-@" or c.isspace() or unicodedata.category(c)[0] in "LMN"
    )
    text = re.sub(r"\s+", "-", re.sub(r"\s*-\s*", "-", "".join(kept).strip()))
    return text if flag_at(settings, "disablepathtolower") else text.lower()


def address(content: ContentFile, sections: set[str]) -> str:
    """A page's old address. ``sections`` are the folders that have an ``_index``."""
    data, settings = content.page.data, content.language.settings
    if url := text_at(data, "url"):
        url = url if url.startswith("/") else f"{content.language.prefix}/{url}"
        return url if posixpath.splitext(url)[1] else url.rstrip("/") + "/"
    folder, name = posixpath.split(content.path)
    is_section = content.kind == "section"
    top = content.path.partition("/")[0] if folder or is_section else "/"
    if pattern := _pattern(settings, "section" if is_section else "page", top.lower()):
        path = _TOKEN.sub(lambda token: _token_value(token, content, sections), pattern)
    else:
        path = posixpath.join(folder, name if is_section else text_at(data, "slug") or name)
    return _finish_address(path, content.language, is_list=is_section)


def _pattern(settings: Data, kind: str, section: str) -> str:
    for rule in list_at(settings, "permalinks"):
        target = text_at(rule, "target", "path").strip("{/").partition("/")[0].rstrip(",}")
        is_for_kind = kind in (text_at(rule, "target", "kind") or kind)
        if text_at(rule, "pattern") and target in ("", "**", section) and is_for_kind:
            return text_at(rule, "pattern")
    plain = text_at(settings, "permalinks", section) if kind in ("page", "term") else ""
    return text_at(settings, "permalinks", kind, section) or plain


def _finish_address(path: str, language: Language, is_list: bool) -> str:
    path = re.sub("/+", "/", f"{language.prefix}/{sanitise_path(path, language.settings)}/")
    if path.endswith(".html/"):
        return path[:-1]
    is_ugly = flag_at(language.settings, "uglyurls") or flag_at(
        mapping_at(language.settings, "uglyurls"), path.split("/")[1]
    )
    return f"{path[:-1]}.html" if is_ugly and not is_list else path


def _token_value(token: re.Match[str], content: ContentFile, sections: set[str]) -> str:
    name, data = token[1], content.page.data
    parts = content.path.split("/")
    if name in ("sections", "sectionslugs"):
        ends = range(1, len(parts) + (content.kind == "section"))
        found = [parts[end - 1] for end in ends if end == 1 or "/".join(parts[:end]) in sections]
        first, last = (
            len(found) - 1 if at == "last" else int(at) if at else None for at in token.group(2, 4)
        )
        return "/".join(found[first : last if token[3] or first is None else first + 1])
    layout = _NAMED_LAYOUTS.get(name, name)
    if (date := listings.date_of(content.page)) and _GO_PART.search(layout):
        return _GO_PART.sub(lambda part: _format_date(date.instant, _GO_LAYOUT[part[0]]), layout)
    slug, title = text_at(data, "slug"), text_at(data, "title").replace("/", "-")
    known = {"section": parts[0], "sectionslug": parts[0], "title": title, "slug": slug or title}
    known |= dict.fromkeys(("filename", "contentbasename"), parts[-1])
    known |= dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or parts[-1])
    return known.get(name, "")


def _format_date(instant: datetime, code: str) -> str:
    text = instant.strftime(code.removeprefix("-"))
    return str(int(text)) if code.startswith("-") else text


def taxonomies(settings: Data) -> list[str]:
    """The front matter keys that sorted pages into lists."""
    names = [str(name).lower() for name in mapping_at(settings, "taxonomies").values() if name]
    return names if "taxonomies" in settings else ["tags", "categories"]


def feed_names(settings: Data, kind: str) -> list[str]:
    """The file names of the feeds of one kind of page."""
    formats = list_at(mapping_at(settings, "outputs"), kind) or ["rss"]
    return [
        (text_at(settings, "outputformats", name, "basename") or "index") + ".xml"
        for name in (str(name).lower() for name in formats)
        if re.search("rss|atom|feed", name) and "json" not in name and _is_made(settings, name)
    ]


def _is_made(settings: Data, kind: str) -> bool:
    return kind not in (str(name).lower() for name in list_at(settings, "disablekinds"))


def list_addresses(url: str, kind: str, posts: int, settings: Data) -> Iterator[str]:
    """A list's own address, and those of its feeds and further pages."""
    yield url.replace("#", "%23")
    yield from feed_addresses(url, kind, settings)
    yield from page_addresses(url, posts, settings)


def feed_addresses(url: str, kind: str, settings: Data) -> list[str]:
    """The feeds of the list at an address."""
    return [f"{_folder(url)}/{name}" for name in feed_names(settings, kind)]


def _folder(url: str) -> str:
    return url.removesuffix(".html").rstrip("/").replace("#", "%23")


def page_addresses(url: str, entries: int, settings: Data) -> Iterator[str]:
    """The numbered pages of a list."""
    size = text_at(settings, "pagination", "pagersize") or text_at(settings, "paginate") or "10"
    word = text_at(settings, "pagination", "path") or text_at(settings, "paginatepath") or "page"
    for number in (1, *listings.later_page_numbers(entries, size)):
        yield f"{_folder(url)}/{word}/{number}/"


def term_addresses(
    language: Language, pages: list[ImportedPage], posts: set[ImportedPage]
) -> Iterator[tuple[str, str]]:
    """The addresses of each tag, category and so on, with its new list."""
    settings = language.settings
    for taxonomy in taxonomies(settings):
        members: dict[str, list[ImportedPage]] = defaultdict(list)
        successors = {}
        for page in pages:
            for term in (term for term in list_at(page.data, taxonomy) if isinstance(term, str)):
                pattern = _pattern(settings, "term", taxonomy) or f"{taxonomy}/:slug"
                path = _TOKEN.sub("\0", pattern.replace(":section", taxonomy)).replace("\0", term)
                members[url := _finish_address(path, language, is_list=False)].append(page)
                if page in posts:
                    successors[url] = (
                        listings.author_page if "author" in taxonomy else listings.tag_page
                    )(term)
        for url in members if _is_made(settings, "term") else ():
            found = list_addresses(url, "term", len(members[url]), settings)
            yield from ((one, successors.get(url, BLOG_INDEX)) for one in found)
        if _is_made(settings, "taxonomy"):
            url = _finish_address(
                _pattern(settings, "taxonomy", taxonomy) or taxonomy, language, is_list=True
            )
            yield from ((one, BLOG_INDEX) for one in list_addresses(url, "taxonomy", 0, settings))
