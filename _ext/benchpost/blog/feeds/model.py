"""A feed, before it is put in any format. Every URL is absolute."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime


@dataclass(frozen=True)
class Person:
    name: str
    url: str = ""


@dataclass(frozen=True)
class Entry:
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
    entries: tuple[Entry, ...]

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
