"""Translate front matter from the words of Jekyll and its themes into Benchpost's."""

from __future__ import annotations

import html
import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.base.urls import is_web_address
from benchpost.importer.jekyll.permalinks import DATED_NAME, words
from benchpost.importer.model import flag_at, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Page, Site

# For each of Benchpost's keys, where its text may be.
_TEXTS = {
    "title": ["title"],
    "date": ["date"],
    "updated": ["updated", "last_modified_at", "last_modified_date", "last_updated"],
    "summary": ["summary", "excerpt", "description", "subtitle"],
    "image": [
        *("image", "image.path", "image.src", "header.teaser", "header.image"),
        *("cover-img", "featured-img", "thumbnail", "thumb"),
    ],
    "lang": ["lang", "locale"],
    "link": ["link", "external_url", "redirect_to", "redirect"],
}
# Keys that are translated, or that only steered Jekyll or a theme. Any other is the author's own.
_SPENT = re.compile(
    r"layout|permalink|slug|published|categor(?:y|ies)|tags?|authors?|pin|sticky|redirect_from"
    r"|render_with_liquid|excerpt_separator|toc(?:_\w+)?|nav_\w+|(?:grand_)?parent|ancestor|order"
    r"|has_(?:children|toc)|sidebar|classes|author_profile|read_time|comments|share|related"
    r"|show_date|math|mathjax|mermaid|icon|media_subpath|img_path|collection|entries_layout"
)
_PEOPLE = ("authors", "contributors", "committers", "members", "people", "staff", "team")
_KEY_OF_PERSON = re.compile(r"id|\w+(?:Id|_id)|key|short_?name|username|login|handle|github")


def translate(page: Page, config: Config) -> None:
    """Fill in a Jekyll page's new front matter, and add its aliases to its addresses."""
    data, fields = page.data, page.fields
    used = _translate_texts(data, fields)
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


def _translate_texts(data: Data, fields: Data) -> set[str]:
    """Returns the places that it took them from."""
    used = set()
    for key, places in _TEXTS.items():
        for place in places:
            text = text_at(data, *place.split("."))
            if text and (key != "link" or re.search("[/.]", text)):  # Not a switch or a label.
                fields[key] = _plain_title(text) if key == "title" else text
                used.add(place)
                break
    return used


def _plain_title(title: str) -> str:
    """Themes print a title as HTML."""
    title = re.sub(r"</?(?:b|i|em|strong|code|tt|sup|sub|small|span)(?: [^<>]*)?>", "", title)
    title = re.sub(r" ?<br ?/?> ?", " ", title)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), title)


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
    urls = [
        *(text_at(entry, key) for key in ("url", "uri", "web", "website", "home", "homepage")),
        *links,
    ]
    known = {
        "name": text_at(entry, "name") or text_at(entry, "display_name"),
        "affiliation": text_at(entry, "affiliation") or text_at(entry, "affiliations", "name"),
        "url": next(filter(is_web_address, urls), ""),
        "orcid": text_at(entry, "orcid"),
    }
    return {key: value for key, value in known.items() if value}


def authors(site: Site, config: Config, data_files: Data) -> Data:
    """The content of ``authors.yml``: the listed authors, and whoever else a page names by key."""
    listed = mapping_at(data_files, "authors") or mapping_at(config.values, "authors")
    people = [page.data for page in [*site.pages, *site.unpublished] if page.collection in _PEOPLE]
    by_key: Data = {}
    for name in _PEOPLE:
        by_key |= mapping_at(data_files, name)
        people += [entry for entry in list_at(data_files, name) if isinstance(entry, dict)]
    for entry in people:
        keys = (text_at(entry, key) for key in entry if _KEY_OF_PERSON.fullmatch(key))
        by_key |= dict.fromkeys(keys, entry)
    named = (key for page in site.pages for key in list_at(page.fields, "authors"))
    used = {key: by_key[key] for key in map(str, named) if text_at(by_key, key, "name")}
    return {key: person(entry) or key for key, entry in (used | listed).items()}
