"""What a page's front matter says of it."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from benchpost.site.authors import read_authors
from benchpost.site.model import slug
from benchpost.util.dates import latest_reading
from benchpost.util.problems import Kind, Problem
from benchpost.util.urls import is_web_address
from benchpost.util.values import FLAGS, one_line
from benchpost.util.yamltree import Fields, Scalar

if TYPE_CHECKING:
    from benchpost.site.authors import Directory
    from benchpost.site.model import Author
    from benchpost.util.dates import PostDate
    from benchpost.util.frontmatter import FrontMatter
    from benchpost.util.values import Values

SUMMARY_KEYS = ("summary", "excerpt", "description")

_JEKYLL_NAME = re.compile(r"\d{4}-\d\d?-\d\d?-")
_BETWEEN_TAGS = re.compile(r"[,;，、]")
_TOP_CHARACTERS = 5000
_START_OF_TEXT = re.compile(r"^ {0,3}(?:#{1,6} |```|~~~|:::)|::\n|^={3,}$", re.MULTILINE)
_KEY_AND_FLAG = re.compile(r"^(?! {4})[-+ ]{0,4}(\w+) ?[:=] *(\w+) *$", re.MULTILINE)
_RST_FIELD = re.compile(r":([\w-]+):(?:\s+(.*))?")


@dataclass(frozen=True)
class Header:
    title: str = ""
    date: PostDate | None = None
    due: PostDate | None = None
    """The later reading of an ambiguous date: publishing cannot be undone."""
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
    date = holder.date(key)
    return Header(
        title=one_line(title) if isinstance(title, Scalar) else "",
        date=date,
        due=None if date else latest_reading(str(holder.fields.get(key, ""))),
        updated=updated or (dates.date("updated") if dates else None),
        authors=read_authors(values, directory),
        tags=_tags(values, docname),
        lang=values.language(Kind.TRANSLATION),
        pinned=values.flag("pinned"),
        link=_link(values),
    )


def is_draft(values: Values) -> bool:
    """When in doubt it is: publishing cannot be undone."""
    # For Jekyll "published" is a flag; for other generators it is a date.
    is_flag = not re.search(r"\d{4}", str(values.fields.get("published")))
    return values.flag("draft", if_unclear=True) or (is_flag and not values.flag("published", True))


def is_in_drafts_folder(path: str) -> bool:
    """Whether a path from the source folder leads through ``_drafts``, as Jekyll names it."""
    return "_drafts" in path and "_drafts" in PurePath(path).parent.parts


def draft_slip(matter: FrontMatter, source: str) -> Problem | None:
    """The mistake in a page that is meant to be a draft but is not marked as one.

    ``source`` is the text of a page in which no front matter was found.
    """
    withheld = "the page is withheld"
    for key, value in matter.fields.items():
        if (right := _meant_as(key, str(value))) and key != right:
            remedy = f"write '{right}: {value}', or rename the key"
            message = f'{withheld}: "{key}" looks like a slip for "{right}"'
            return Problem(Kind.FRONT_MATTER, message, remedy, matter.fields.line_of(key))
    top = _START_OF_TEXT.split(source[:_TOP_CHARACTERS], 1)[0]
    for match in _KEY_AND_FLAG.finditer(top):
        if _meant_as(match[1], match[2]):
            message = f'{withheld}: "{match[1]}: {match[2]}" is not in front matter'
            remedy = "start the file with a line of just '---', and end the keys with another"
            return Problem(
                Kind.FRONT_MATTER, message, remedy, top.count("\n", 0, match.start()) + 1
            )
    return None


def _meant_as(key: str, value: str) -> str:
    """The key for withholding a page that this pair spells, give or take one letter, or ""."""
    word = key.strip().casefold()
    for right, flag in (("draft", True), ("published", False)):
        if FLAGS.get(value.strip().casefold()) is flag and _shortened(word) & _shortened(right):
            return right
    return ""


def _shortened(word: str) -> set[str]:
    """Two words share one of these if a letter is added, dropped, changed or moved."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def read_summary(values: Values) -> str:
    return values.text(values.first_key(*SUMMARY_KEYS))


def read_image(values: Values) -> str:
    details = values.within("image")  # As jekyll-seo-tag has it.
    return details.text("path") if details else values.text("image")


def rst_fields(source: str) -> Fields:
    """The field list at the top of a reStructuredText page, which is its front matter."""
    fields = Fields()
    for number, line in enumerate(source.lstrip("\n").split("\n"), 1):
        if match := _RST_FIELD.fullmatch(line):
            key = Scalar(match[1].lower())
            key.line = number
            fields[key] = Scalar(match[2] or ("true" if key in ("draft", "pinned") else ""))
        elif fields and line.startswith(" "):
            fields[key] = Scalar(f"{fields[key]}{line}")
        elif line.strip():
            break
    return fields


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
