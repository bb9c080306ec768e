"""Titles, authors and dates, for the template and for the PDF's document properties."""

from __future__ import annotations

import os
import re
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from benchpost.pdf.syntax import (
    Code,
    array,
    ascii_string,
    call,
    dictionary,
    optional_string,
    string,
)
from benchpost.site.posts import Author
from benchpost.util.dates import PostDate

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.config import Config

    from benchpost.site.posts import Post

# Sphinx's own defaults.
_UNSET = ("Author name not set", "Project name not set")
_SCRIPT_REGIONS = {"hans": "CN", "hant": "TW"}


def language(tag: str) -> dict[str, Code]:
    """A tag such as ``zh_CN`` or ``zh-Hant`` as Typst's ``lang`` and ``region``."""
    first, *others = re.split(r"[-_@.]", tag.lower())
    regions = (_SCRIPT_REGIONS.get(part, part.upper()) for part in others)
    region = next((name for name in regions if re.fullmatch("[A-Z]{2}", name)), "")
    lang = first if re.fullmatch("[a-z]{2,3}", first) else "en"
    return {"lang": string(lang), "region": optional_string(region)}


def today() -> date:
    """The date of the build, which ``SOURCE_DATE_EPOCH`` overrides."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    now = datetime.fromtimestamp(int(epoch), UTC) if epoch.isdecimal() else datetime.now(UTC)
    return now.date()


def book_date(config: Config) -> str:
    """The date on the cover."""
    day = today()
    return str(config.today or PostDate(day.year, day.month, day.day).format(config.language))


def project(config: Config) -> str:
    """The project's name, or "" if it is not set."""
    return "" if config.project in _UNSET else str(config.project)


def site_authors(config: Config) -> tuple[Author, ...]:
    """The ``author`` of ``conf.py``, if it is set."""
    return (Author(config.author),) if config.author and config.author not in _UNSET else ()


def copyright_notice(config: Config) -> str:
    """The ``copyright`` of ``conf.py``, as one string."""
    return config.copyright if isinstance(config.copyright, str) else "; ".join(config.copyright)


def authors(people: Iterable[Author]) -> Code:
    """Authors as the array of dictionaries that the template takes."""
    return array(
        dictionary(
            name=string(author.name),
            affiliations=array(map(string, author.affiliations)),
            equal=author.equal_contribution,
        )
        for author in people
    )


def day_of(post: Post | None) -> date | None:
    """When a post last changed, if that is known to the day."""
    when = post and (post.updated or post.date)
    return date(when.year, when.month, when.day) if when and when.day else None


def set_document(
    title: str, people: Iterable[Author], day: date | None, post: Post | None = None
) -> Code:
    """The Typst rule that sets the document properties."""
    return "set " + call(
        "document",
        title=ascii_string(title),
        author=array(ascii_string(author.name) for author in people),
        description=ascii_string(post.summary) if post and post.summary else None,
        keywords=array(map(ascii_string, post.tags)) if post else None,
        date=call("datetime", year=day.year, month=day.month, day=day.day) if day else "none",
    )
