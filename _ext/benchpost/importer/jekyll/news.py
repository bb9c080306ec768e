"""Find the news that a site kept in ``_data/news.yml`` or in a ``_news`` collection."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.importer import withheld
from benchpost.importer.data import flag_at, list_at, text_at
from benchpost.importer.model import NEWS, ImportedPage
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Site

_TEXT_KEYS = ("headline", "text", "description", "content", "body", "news", "message", "summary")


def data_source(site: Site, config: Config) -> str:
    """The data file of news, or ""."""
    stem = f"{config.special_folder('data')}/{NEWS}"
    sources = (f"{stem}.{suffix}" for suffix in ("yml", "yaml", "json", "csv", "tsv"))
    return next(filter(site.holds, sources), "")


def find_announcements(site: Site, config: Config, data_files: Data) -> None:
    """Add each item to ``site.announcements``, as a page with a date and one paragraph."""
    source = data_source(site, config)
    entries = list_at(data_files, NEWS)
    if any(map(_date, entries)):
        for number, entry in enumerate(entries, 1):
            if flag_at(entry, "draft") or not flag_at(entry, "published", default=True):
                text = f"entry {number} is not imported, since it is a draft"
                site.note(source, withheld.KIND, text)
            elif _date(entry) and (text := _text(entry)):
                _announce(site, source, _date(entry), text)
            else:
                lack = "text" if _date(entry) else "date that can be read"
                site.note(source, NEWS, f"entry {number} has no {lack}; add it to news.yml")
    for page in [*site.pages, *site.data_documents]:
        if page.collection != NEWS or page.is_draft or not (date := _date(page.fields)):
            continue
        title = text_at(page.fields, "title")
        if page.urls and title and not flag_at(page.data, "inline"):
            _announce(site, page.source, date, _link(title, page.urls[0]))
            continue
        has_text = page.body.strip()
        _announce(site, page.source, date, page.body if has_text else _text(page.data))
        if page.urls:  # Its address must answer, but it has no title for the sidebar.
            page.fields.setdefault("title", f"News of {date}")
            page.data["nav_exclude"] = "true"


def _announce(site: Site, source: str, date: str, text: str) -> None:
    site.announcements.append(ImportedPage(source, "news.yml", "data", text, fields={"date": date}))


def _date(entry: object) -> str:
    """The day or month, or "" if there is none."""
    try:
        return parse_date(text_at(entry, "date")).isoformat()[:10]
    except InputError:
        return ""


def _text(entry: object) -> str:
    title, url = text_at(entry, "title"), text_at(entry, "link") or text_at(entry, "url")
    parts = list(filter(None, [title, *(text_at(entry, key) for key in _TEXT_KEYS)]))
    if url and parts:
        parts = [_link(title, url), *parts[1:]] if title else [*parts, _link("More", url)]
    return " – ".join(parts)


def _link(title: str, url: str) -> str:
    words = title.replace("[", "\\[").replace("]", "\\]")
    return f"[{words}]({url if '{' in url else url.replace(' ', '%20')})"
