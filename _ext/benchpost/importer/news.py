"""Merge the news lists of the README and the site into the entries of ``news.yml``."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.importer import newslists
from benchpost.importer.model import HOME, Page, text_at

if TYPE_CHECKING:
    from benchpost.importer.links import Links
    from benchpost.importer.model import Data, Site

_VARIABLE = re.compile(r"\{\{\s*site\.([\w.-]+)\s*\}\}")
_URL = r"(?:[^\s()]|\([^\s()]*\))+"
_ONLY_A_LINK = re.compile(rf"\[([^\[\]*_`\\<]+)\]\(({_URL})\)\.?")


@dataclass
class News:
    entries: list[Data] = field(default_factory=list)
    announced: dict[str, str] = field(default_factory=dict)
    """The date of each item, by the path of its page or, if it is elsewhere, its plain title."""


def collect(site: Site, links: Links, variables: dict[str, str]) -> News:
    """Take the lists out of the pages. Call it before their links are rewritten."""
    lists = []
    if readme := site.read_text("README.md"):
        lists.append((Page("README.md"), newslists.extract(readme).items))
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
            found = newslists.extract(page.body, text_at(page.fields, "title"))
            page.body = found.rest
            lists.append((page, found.items))
    for page in site.announcements:
        text = newslists.inline_markdown(page.body, {})
        lists.append((page, [newslists.Item(page.fields["date"], text)]))
    news = News()
    # A link-only post is in the news already.
    seen = {plain(text_at(page.fields, "link")): "" for page in site.pages if page.is_post}
    for page, items in lists:
        earlier = dict(seen)
        at_root = Page(page.source, "news.yml", page.collection, urls=page.urls)
        for item in items:
            for one in (item, *item.items):  # news.yml has no variables.
                one.text = _VARIABLE.sub(lambda found: variables.get(found[1], found[0]), one.text)
            entry = _entry(item, at_root, links, news)
            keys = {plain(entry[key]) for key in ("link", "title", "text") if key in entry}
            is_repeat = any(item.date.startswith(earlier.get(key, "never")) for key in keys - {""})
            if entry not in news.entries and (not is_repeat or item.items):
                news.entries.append(entry)
                seen |= dict.fromkeys(keys, item.date[:4])
    news.entries.sort(key=lambda entry: entry["date"], reverse=True)
    return news


def _entry(item: newslists.Item, page: Page, links: Links, news: News) -> Data:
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
                news.announced[plain(title)] = item.date
        entry |= {"title": html.unescape(title).strip(), "link": url}
    else:
        entry["text"] = links.rewrite(page, item.text)
    if item.items:
        entry["items"] = [_entry(child, page, links, news) for child in item.items]
    return entry


def plain(text: str) -> str:
    """One spelling for a title or an address."""
    return re.sub(r"^https?://(?:www\.)?|\W", "", text).lower()
