"""What a page's front matter says of it."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.site.authors import read_authors
from benchpost.site.posts import slug
from benchpost.util.dates import latest_reading
from benchpost.util.problems import Kind
from benchpost.util.urls import is_web_address
from benchpost.util.values import one_line
from benchpost.util.yamltree import Scalar

if TYPE_CHECKING:
    from benchpost.site.authors import Directory
    from benchpost.site.posts import Author
    from benchpost.util.dates import PostDate
    from benchpost.util.values import Values

SUMMARY_KEYS = ("summary", "excerpt", "description")

_JEKYLL_NAME = re.compile(r"\d{4}-\d\d?-\d\d?-")
_BETWEEN_TAGS = re.compile(r"[,;，、]")


@dataclass(frozen=True)
class Header:
    title: str = ""
    date: PostDate | None = None
    due: PostDate | None = None
    """The last day that a date which cannot be read may mean: publishing cannot be undone."""
    updated: PostDate | None = None
    authors: tuple[Author, ...] = ()
    tags: tuple[str, ...] = ()
    lang: str = ""
    pinned: bool = False
    link: str = ""


def read_header(values: Values, docname: str, directory: Directory) -> Header:
    title = values.fields.get("title")  # The parser reports one that is not text.
    dates = values.within("date")  # As Material for MkDocs has them.
    updated = values.date(values.first_key("updated", "last_modified_at"))
    holder, key = (dates, "created") if dates else (values, "date")
    date, written = holder.date(key), holder.fields.get(key)
    return Header(
        title=one_line(title) if isinstance(title, Scalar) else "",
        date=date,
        due=latest_reading(str(written)) if written and not date else None,
        updated=updated or (dates.date("updated") if dates else None),
        authors=read_authors(values, directory),
        tags=_tags(values, docname),
        lang=values.language(Kind.TRANSLATION),
        pinned=values.flag("pinned"),
        link=_link(values),
    )


def read_summary(values: Values) -> str:
    return values.text(values.first_key(*SUMMARY_KEYS))


def read_image(values: Values) -> str:
    details = values.within("image")  # As jekyll-seo-tag has it.
    return details.text("path") if details else values.text("image")


def _tags(values: Values, docname: str) -> tuple[str, ...]:
    # A theme may give "category" another shape, and that page is not wrong.
    quiet = replace(values, problems=[])
    tags = _listed(values, "tags", docname)
    tags += _listed(quiet, "categories", docname) + quiet.texts("category")
    unique: dict[str, str] = {}
    for tag in values.limited("tags", tags):
        unique.setdefault(slug(tag), tag)
    return tuple(unique.values())


def _listed(values: Values, key: str, docname: str) -> tuple[str, ...]:
    tags = values.texts(key)
    if tags and isinstance(values.fields[key], Scalar):
        is_jekyll = _JEKYLL_NAME.match(posixpath.basename(docname)) or "layout" in values.fields
        by_spaces = is_jekyll and not _BETWEEN_TAGS.search(tags[0])
        parts = tags[0].split() if by_spaces else _BETWEEN_TAGS.split(tags[0])
        tags = tuple(filter(None, map(str.strip, parts)))
    return tags


def _link(values: Values) -> str:
    link = values.text("link")
    if re.match(r"[^/#?]*:", link) and not is_web_address(link):
        remedy = "write an https:// address, or the path of a page"
        values.complain("link", f'a post cannot link to "{link}"', remedy)
        return ""
    return link
