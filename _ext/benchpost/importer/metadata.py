"""Translate front matter from the words of other generators and their themes into Benchpost's."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

from benchpost.base.urls import is_web_address
from benchpost.importer.model import flag_at, list_at, text_at

if TYPE_CHECKING:
    from collections.abc import Iterable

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
        *("cover.image", "cover", "featured_image", "featuredimage", "featureimage"),
    ],
    "lang": ["lang", "locale"],
    "link": ["link", "external_url", "redirect_to", "redirect"],
}


_IN_BYLINES = re.compile(
    r"(?:display_)?name|ur[il]|links?|web\w*|home\w*|affiliations?|company|orcid|key|page|slug"
)
_BYLINES = "bylines do not show {}; they do show an 'affiliation:'"
_TRANSLATED = re.compile(r"categor(?:y|ies)|tags?|authors?|pin|sticky|redirect_from")


def translate(page: Page, tags: Iterable[str], spent: re.Pattern[str]) -> None:
    """Fill in a page's new front matter from its ``data``.

    ``spent`` matches the keys that only steered the generator. Any other is the author's own.
    """
    data, fields = page.data, page.fields
    used = _translate_texts(data, fields)
    if authors := data.get("authors") or data.get("author"):
        fields["authors"] = (
            [*map(person, authors)] if isinstance(authors, list) else person(authors)
        )
    if tags := list(dict.fromkeys(filter(None, (tag.strip(", ") for tag in tags)))):
        fields["tags"] = tags
    if flag_at(data, "pin") or flag_at(data, "sticky"):
        fields["pinned"] = "true"
    for key, value in page.written.items():
        if value and key not in used and not (spent.fullmatch(key) or _TRANSLATED.fullmatch(key)):
            fields.setdefault(key, value)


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


def person(entry: object) -> object:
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


def directory(site: Site, source: str, listed: Data) -> Data:
    """The entries for ``authors.yml``, from a file of authors by key."""
    people, lost = {}, set[str]()
    for key, entry in listed.items():
        shown, profile = person(entry), _profile(entry)
        people[key] = (shown | profile if isinstance(shown, dict) else shown) or key
        lost |= {*_not_in_bylines([entry])} - {*profile}
    if lost:
        text = f"not carried over: {', '.join(sorted(lost))}"
        site.note(source, "left_out", f"{text}; set 'picture:', 'bio:' or 'links:' in authors.yml")
    return people


def _profile(entry: object) -> Data:
    """What an author's own page shows. A path to a picture would not hold in the new site."""
    texts = {key: text_at(entry, key) for key in ("title", "description")}
    pictures = {key: text_at(entry, key) for key in ("avatar", "image_url")}
    return {key: text for key, text in texts.items() if text} | {
        key: url for key, url in pictures.items() if is_web_address(url)
    }


def note_author_details(site: Site) -> None:
    """Report what front matter said of authors that their bylines do not."""
    for page in (page for page in site.pages if page.collection):
        entries = [*list_at(page.written, "authors"), *list_at(page.written, "author")]
        for key in _not_in_bylines(entries):
            site.tally(page.source, "left_out", _BYLINES.format(f"an author's {key}"))


def _not_in_bylines(people: Iterable[object]) -> list[str]:
    keys = {key for entry in people if isinstance(entry, dict) for key in entry}
    return sorted(key for key in keys if not _IN_BYLINES.fullmatch(key))
