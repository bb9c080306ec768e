"""Translate front matter from the words of other generators and their themes into Benchpost's."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer.data import flag_at, list_at, text_at
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

# For each of Benchpost's keys, where its text may be.
_TEXTS = {
    "title": ["title"],
    "date": ["date"],
    "updated": ["updated", "last_modified_at", "last_modified_date", "last_updated"],
    "summary": ["summary", "excerpt", "description", "subtitle"],
    "image": [
        *("image", "image.path", "image.src", "header.teaser", "header.image"),
        *("cover-img", "featured-img", "thumbnail", "thumb"),
        *("cover.image", "cover", "featured_image", "featuredimage", "featureimage"),
    ],
    "lang": ["lang", "locale"],
    "link": ["link", "external_url", "redirect_to", "redirect"],
}


_IN_BYLINES = re.compile(
    r"(?:display_)?name|ur[il]|links?|web\w*|home\w*|affiliations?|company|orcid|key|page|slug"
)
_LINK = re.compile(
    r"""<a\s[^<>]*?href=["']([^"'<>]+)["'][^<>]*>([^<>]+)</a>|\[([^][]+)\]\(([^()]+)\)"""
)
_READ_AS = {"image": "picture", "photo": "picture"}
_BYLINES = "bylines do not show {}; they do show an 'affiliation:'"
_TRANSLATED = re.compile(r"categor(?:y|ies)|tags?|authors?|pin|sticky|redirect_from")


def translate(page: ImportedPage, tags: Iterable[str], spent: re.Pattern[str]) -> None:
    """Fill in a page's new front matter from its ``data``.

    ``spent`` matches the keys that only steered the generator. Any other is the author's own.
    """
    data, fields = page.data, page.fields
    used = _translate_texts(data, fields)
    if authors := data.get("authors") or data.get("author"):
        people = [one for entry in list_at({"": authors}, "") for one in _split_linked_names(entry)]
        is_one = len(people) == 1 and not isinstance(authors, list)
        fields["authors"] = byline_author(people[0]) if is_one else [*map(byline_author, people)]
    if tags := list(dict.fromkeys(filter(None, (tag.strip(", ") for tag in tags)))):
        fields["tags"] = tags
    if flag_at(data, "pin") or flag_at(data, "sticky"):
        fields["pinned"] = "true"
    for key, value in page.written.items():
        if value and key not in used and not (spent.fullmatch(key) or _TRANSLATED.fullmatch(key)):
            fields.setdefault(key, value)


def _translate_texts(data: Data, fields: Data) -> set[str]:
    """Copy the texts that have a key of ours, and return the keys that they came from."""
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
    """A title without the HTML tags and entities that themes rendered."""
    title = re.sub(r"</?(?:b|i|em|strong|code|tt|sup|sub|small|span)(?: [^<>]*)?>", "", title)
    title = re.sub(r" ?<br ?/?> ?", " ", title)
    return re.sub(r"&#?\w+;|&#\d+", lambda entity: html.unescape(entity[0]), title)


def _split_linked_names(entry: object) -> list[object]:
    """The authors in a byline whose names may be HTML or Markdown links."""
    if not isinstance(entry, str) or len(entry) > 2000 or not _LINK.search(entry):
        return [entry]
    urls = {(m[2] or m[3]).strip(): html.unescape(m[1] or m[4]) for m in _LINK.finditer(entry)}
    text = _LINK.sub(lambda link: link[2] or link[3], entry)
    names = filter(None, map(str.strip, re.split(r"(?:,|&|\band\b)(?![^()]*\))", text)))
    return [
        {"name": name, "url": urls[name]} if is_web_address(urls.get(name, "")) else name
        for name in names
    ]


def byline_author(entry: object) -> object:
    """An author, with only what a byline shows."""
    if not isinstance(entry, dict):
        return entry
    links = (text_at(link, "url") for link in list_at(entry, "links"))
    urls = [
        *(
            text_at(entry, key)
            for key in ("url", "uri", "web", "website", "home", "homepage", "link")
        ),
        *links,
    ]
    known = {
        "name": text_at(entry, "name") or text_at(entry, "display_name"),
        "affiliation": text_at(entry, "affiliation")
        or text_at(entry, "affiliations", "name")
        or text_at(entry, "company"),
        "url": next(filter(is_web_address, urls), ""),
        "orcid": text_at(entry, "orcid"),
    }
    return {key: value for key, value in known.items() if value}


def convert_authors(site: Site, source: str, listed: Data) -> Data:
    """The entries for ``authors.yml``, from a file of authors by key."""
    people, lost = {}, set[str]()
    for key, entry in listed.items():
        shown, profile = byline_author(entry), _profile(site, entry)
        known = {_READ_AS.get(name, name): value for name, value in profile.items()}
        people[key] = (shown | known if isinstance(shown, dict) else shown) or key
        lost |= {*_not_in_bylines([entry])} - {*profile}
    if lost:
        text = f"not carried over: {', '.join(sorted(lost))}"
        site.note(source, "left_out", f"{text}; set 'picture:', 'bio:' or 'links:' in authors.yml")
    return people


def _profile(site: Site, entry: object) -> Data:
    """What an author's own page shows."""
    texts = {key: text_at(entry, key) for key in ("title", "role", "description", "bio")}
    found = {key: text for key, text in texts.items() if text}
    for key in ("avatar", "image_url", "picture", "image", "photo"):
        if picture := _picture(site, text_at(entry, key)):
            return found | {key: picture}
    return found


def _picture(site: Site, written: str) -> str:
    """A web address, or the new path of the one file whose old path ends so; else ""."""
    if not written or is_web_address(written):
        return written
    path = "/" + unquote(written).lstrip("./")
    served = [asset for asset in site.assets.values() if asset.url == path]
    named = served or [one for one in site.assets.values() if f"/{one.source}".endswith(path)]
    return named[0].dest if len(named) == 1 else ""


def note_author_details(site: Site) -> None:
    """Report what front matter said of authors that their bylines do not."""
    for page in (page for page in site.pages if page.collection):
        entries = [*list_at(page.written, "authors"), *list_at(page.written, "author")]
        for key in _not_in_bylines(entries):
            site.tally(page.source, "left_out", _BYLINES.format(f"an author's {key}"))


def _not_in_bylines(people: Iterable[object]) -> list[str]:
    keys = {key for entry in people if isinstance(entry, dict) for key in entry if entry[key]}
    return sorted(key for key in keys if not _IN_BYLINES.fullmatch(key))
