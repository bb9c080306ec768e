"""A feed, whose URLs are all absolute, and its text as Atom (RFC 4287) or JSON Feed 1.1."""

from __future__ import annotations

import json
import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring


@dataclass(frozen=True)
class Person:
    name: str
    url: str = ""


@dataclass(frozen=True)
class FeedEntry:
    """``content`` is HTML; the other strings are plain text."""

    id: str
    title: str
    url: str
    published: datetime
    updated: datetime
    content: str = ""
    summary: str = ""
    authors: tuple[Person, ...] = ()
    tags: tuple[str, ...] = ()
    image: str = ""
    language: str = ""


@dataclass(frozen=True)
class Feed:
    id: str
    title: str
    url: str
    page_url: str
    author: str
    language: str
    entries: tuple[FeedEntry, ...]

    @property
    def updated(self) -> datetime:
        """Never the time of the build, so that the same sources give the same bytes."""
        never = datetime.fromtimestamp(0, UTC)
        return max((entry.updated for entry in self.entries), default=never)


def stable_id(site_url: str, name: str) -> str:
    """An id that outlives a change of title, date, builder or scheme.

    Feed readers remember ids, so changing this recipe would show every post as new.
    """
    return uuid.uuid5(uuid.NAMESPACE_URL, site_url.partition("://")[2] + name).urn


ATOM_TYPE = "application/atom+xml"
JSON_TYPE = "application/feed+json"

# XML has no way to write these, and one of them makes a reader refuse the whole feed.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def atom(feed: Feed) -> bytes:
    root = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": feed.language})
    _add_texts(root, id=feed.id, title=feed.title, updated=feed.updated.isoformat())
    SubElement(root, "link", rel="self", type=ATOM_TYPE, href=feed.url)
    SubElement(root, "link", rel="alternate", type="text/html", href=feed.page_url)
    _add_texts(SubElement(root, "author"), name=feed.author)
    root.extend(_atom_entry(entry) for entry in feed.entries)
    indent(root)
    document = f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'
    return _NOT_XML.sub("", document).encode()


def _atom_entry(entry: FeedEntry) -> Element:
    element = Element("entry", {"xml:lang": entry.language} if entry.language else {})
    _add_texts(element, id=entry.id, title=entry.title)
    SubElement(element, "link", rel="alternate", href=entry.url)
    _add_texts(element, published=entry.published.isoformat(), updated=entry.updated.isoformat())
    for author in entry.authors:
        _add_texts(SubElement(element, "author"), name=author.name, uri=author.url)
    for tag in entry.tags:
        SubElement(element, "category", term=tag)
    _add_texts(element, summary=entry.summary)
    SubElement(element, "content", type="html").text = entry.content
    return element


def _add_texts(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        if text:
            SubElement(parent, tag).text = text


def json_feed(feed: Feed) -> bytes:
    document = {
        "version": "https://jsonfeed.org/version/1.1",
        "title": feed.title,
        "home_page_url": feed.page_url,
        "feed_url": feed.url,
        "language": feed.language,
        "authors": [{"name": feed.author}],
        "items": [_json_item(entry) for entry in feed.entries],
    }
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


def _json_item(entry: FeedEntry) -> dict[str, object]:
    return _filled(
        id=entry.id,
        url=entry.url,
        title=entry.title,
        summary=entry.summary,
        image=entry.image,
        date_published=entry.published.isoformat(),
        date_modified=entry.updated.isoformat(),
        authors=[_filled(name=author.name, url=author.url) for author in entry.authors],
        tags=entry.tags,
        language=entry.language,
        content_html=entry.content,
    )


def _filled(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
