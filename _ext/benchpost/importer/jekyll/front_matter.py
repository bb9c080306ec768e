"""Front matter and authors, as Jekyll and its themes have them."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer import metadata, withheld
from benchpost.importer.jekyll.permalinks import DATED_NAME, date_in_name, words
from benchpost.importer.model import flag_at, is_future, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Page, Site

_SPENT = re.compile(
    r"layout|permalink|slug|published|hidden|render_with_liquid|excerpt_separator|toc(?:_\w+)?|nav_\w+|(?:grand_)?parent|ancestor|order"
    r"|has_(?:children|toc)|sidebar|classes|author_profile|read_time|comments|share|related"
    r"|show_date|math|mathjax|mermaid|icon|media_subpath|img_path|collection|entries_layout"
)
_PEOPLE = ("authors", "contributors", "committers", "members", "people", "staff", "team")
_KEY_OF_PERSON = re.compile(r"id|\w+(?:Id|_id)|key|short_?name|username|login|handle|github")


def translate(site: Site, page: Page, config: Config) -> None:
    """Fill in a page's new front matter, and add its aliases to its addresses."""
    data = page.data
    if isinstance(data.get("redirect_to"), list):  # The plugin takes the first.
        data["redirect_to"] = page.written["redirect_to"] = next(iter(data["redirect_to"]), "")
    # Jekyll split at spaces only, but whoever wrote commas meant them.
    listed = text_at(data, "tags")
    tags = listed.split(",") if "," in listed else words(data, "tag", "tags")
    metadata.translate(page, [*tags, *words(data, "category", "categories")], _SPENT)
    if page.collection in ("posts", "drafts"):
        _name_and_date(page)
    if reason := _reason_to_withhold(page, config):
        withheld.withhold_page(site, page, reason)
    page.is_unlisted = flag_at(data, "hidden")
    if separator := config.text("excerpt_separator"):
        data.setdefault("excerpt_separator", separator)
    aliases = (url for url in list_at(data, "redirect_from") if isinstance(url, str))
    page.urls += [url if "://" in url else "/" + unquote(url).lstrip("/") for url in aliases]


def _reason_to_withhold(page: Page, config: Config) -> str:
    if page.collection == "drafts" and "_drafts/" not in page.source:
        return "Jekyll ignores a post with no date in its name"
    if page.collection == "drafts" or not flag_at(page.data, "published", default=True):
        return withheld.IS_DRAFT
    if page.is_draft:
        return withheld.WAS_SERVED_AS_DRAFT
    if page.collection == "posts":  # The build itself holds one back until its date.
        is_hidden = flag_at(page.data, "hidden")
        return "it is hidden, and no post can be unlisted" if is_hidden else ""
    if page.collection == "pages" or not page.dest or flag_at(config.values, "future"):
        return ""
    dated = DATED_NAME.fullmatch(posixpath.basename(page.source))
    date = text_at(page.data, "date") or (date_in_name(dated) if dated else "")
    return "its date is still to come" if is_future(date) else ""


def _name_and_date(page: Page) -> None:
    stem = posixpath.splitext(posixpath.basename(page.source))[0]
    dated = DATED_NAME.fullmatch(stem)
    if dated:
        page.fields.setdefault("date", date_in_name(dated))
    if "title" not in page.fields and not re.match(r"\s*(?:# |<h1|.+\n=+\n)", page.body):
        name = dated[2] if dated else stem
        page.fields["title"] = " ".join(word.capitalize() for word in name.split("-"))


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
    folder = config.special_folder("data")
    sources = (f"{folder}/{path.name}" for path in (site.root / folder).glob("authors.*"))
    return metadata.directory(site, min(sources, default=config.path), used | listed)
