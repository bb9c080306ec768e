"""Translate front matter from the words of Jekyll and its themes into Benchpost's."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer.jekyll.permalinks import DATED_NAME, words
from benchpost.importer.model import flag_at, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Page

# For each of Benchpost's keys, where its text may be.
_TEXTS = {
    "title": ["title"],
    "date": ["date"],
    "updated": ["updated", "last_modified_at", "last_modified_date", "last_updated"],
    "summary": ["summary", "excerpt", "description", "subtitle"],
    "image": ["image", "image.path", "image.src", "header.teaser", "header.image", "cover-img"],
    "lang": ["lang", "locale"],
    "link": ["link", "external_url", "redirect_to"],
}
# Keys that are translated, or that only steered Jekyll or a theme. Any other is the author's own.
_SPENT = re.compile(
    r"layout|permalink|slug|published|categor(?:y|ies)|tags?|authors?|pin|sticky|redirect_from"
    r"|render_with_liquid|excerpt_separator|toc(?:_\w+)?|nav_\w+|(?:grand_)?parent|ancestor|order"
    r"|has_(?:children|toc)|sidebar|classes|author_profile|read_time|comments|share|related"
    r"|show_date|math|mathjax|mermaid|icon|media_subpath|img_path|collection|entries_layout"
)


def translate(page: Page, config: Config) -> None:
    """Fill in a Jekyll page's new front matter, and add its aliases to its addresses."""
    data, fields = page.data, page.fields
    used = set()
    for key, places in _TEXTS.items():
        if place := next((p for p in places if text_at(data, *p.split("."))), None):
            fields[key] = text_at(data, *place.split("."))
            used.add(place)
    if page.collection in ("posts", "drafts"):
        _name_and_date(page)
    if authors := data.get("authors") or data.get("author"):
        fields["authors"] = (
            [*map(person, authors)] if isinstance(authors, list) else person(authors)
        )
    # Jekyll split at spaces only, but whoever wrote commas meant them.
    listed = text_at(data, "tags")
    tags = listed.split(",") if "," in listed else words(data, "tag", "tags")
    tags += words(data, "category", "categories")
    if tags := list(dict.fromkeys(filter(None, (tag.strip(", ") for tag in tags)))):
        fields["tags"] = tags
    if flag_at(data, "pin") or flag_at(data, "sticky"):
        fields["pinned"] = "true"
    if page.collection == "drafts" or not flag_at(data, "published", default=True):
        fields["draft"] = "true"
    for key, value in page.written.items():
        if value and key not in used and not _SPENT.fullmatch(key):
            fields.setdefault(key, value)
    if separator := config.text("excerpt_separator"):
        data.setdefault("excerpt_separator", separator)
    aliases = (url for url in list_at(data, "redirect_from") if isinstance(url, str))
    page.urls += [url if "://" in url else "/" + unquote(url).lstrip("/") for url in aliases]


def _name_and_date(page: Page) -> None:
    stem = posixpath.splitext(posixpath.basename(page.source))[0]
    dated = DATED_NAME.fullmatch(stem)
    if dated:
        page.fields.setdefault("date", "-".join(part.zfill(2) for part in dated[1].split("-")))
    if "title" not in page.fields and not re.match(r"\s*(?:# |<h1|.+\n=+\n)", page.body):
        name = dated[2] if dated else stem
        page.fields["title"] = " ".join(word.capitalize() for word in name.split("-"))


def person(entry: object) -> object:
    """An author, with only what a byline shows."""
    if not isinstance(entry, dict):
        return entry
    links = (text_at(link, "url") for link in list_at(entry, "links"))
    urls = [*(text_at(entry, key) for key in ("url", "uri", "web", "website", "home")), *links]
    known = {
        "name": text_at(entry, "name") or text_at(entry, "display_name"),
        "affiliation": text_at(entry, "affiliation") or text_at(entry, "affiliations", "name"),
        "url": next((url for url in urls if url.startswith(("https://", "http://"))), ""),
        "orcid": text_at(entry, "orcid"),
    }
    return {key: value for key, value in known.items() if value}


def authors(config: Config, data_files: Data) -> Data:
    """The content of ``authors.yml``."""
    listed = mapping_at(data_files, "authors") or mapping_at(config.values, "authors")
    return {key: person(entry) or key for key, entry in listed.items()}
