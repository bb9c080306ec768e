"""What a page tells search engines and link previews, as HTML for its head."""

from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.site.model import Author
    from benchpost.util.dates import PostDate

MAX_DESCRIPTION_LENGTH = 300

_LOCALE = re.compile(r"[a-z]+-[A-Z]{2}")  # Open Graph knows no language without a territory.


@dataclass(frozen=True)
class Description:
    """URLs are absolute, or "" on a site with no address."""

    site_name: str
    title: str
    lang: str
    url: str = ""
    summary: str = ""
    image: str = ""
    image_size: tuple[int, int] | None = None
    schema: str = "WebPage"
    """The type at schema.org."""
    date: PostDate | None = None
    updated: PostDate | None = None
    authors: tuple[Author, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def short_summary(self) -> str:
        if len(self.summary) <= MAX_DESCRIPTION_LENGTH:
            return self.summary
        return textwrap.wrap(self.summary, MAX_DESCRIPTION_LENGTH - 1)[0] + "…"


def meta_tags(page: Description) -> Iterator[tuple[str, str]]:
    """Each tag's name with its HTML."""
    for name, content in _properties(page):
        if content:
            key = "property" if name.startswith(("og:", "article:")) else "name"
            yield name, f'<meta {key}="{name}" content="{escape(content)}">'


def _properties(page: Description) -> Iterator[tuple[str, str]]:
    is_post = page.schema == "BlogPosting"
    yield "description", page.short_summary
    yield "og:type", "article" if is_post else "website"
    yield "og:site_name", page.site_name
    yield "og:title", page.title
    yield "og:description", page.short_summary
    yield "og:url", page.url
    yield "og:image", page.image
    if page.image_size:  # Without it, the first to share a link gets no picture on Facebook.
        yield "og:image:width", str(page.image_size[0])
        yield "og:image:height", str(page.image_size[1])
    yield "og:locale", page.lang.replace("-", "_") if _LOCALE.fullmatch(page.lang) else ""
    yield "twitter:card", "summary_large_image" if page.image else "summary"
    yield "article:published_time", _timestamp(page.date)
    yield "article:modified_time", _timestamp(page.updated)
    yield from (("article:author", author.url or author.name) for author in page.authors)
    yield from (("article:tag", tag) for tag in page.tags)


def json_ld(page: Description) -> str:
    data: dict[str, object] = {
        "@context": "https://schema.org",
        "@type": page.schema,
        "headline" if page.schema == "BlogPosting" else "name": page.title,
        "description": page.short_summary,
        "url": page.url,
        "image": page.image,
        "inLanguage": page.lang,
        "datePublished": _timestamp(page.date),
        "dateModified": _timestamp(page.updated),
        "author": [_person(author) for author in page.authors],
        "keywords": page.tags,
    }
    # "</script>" or "<!--" in a title would otherwise end or derail the element.
    text = json.dumps(_filled(data), ensure_ascii=False).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{text}</script>'


def _person(author: Author) -> dict[str, object]:
    return _filled(
        {
            "@type": "Person",
            "name": author.name,
            "url": author.url,
            "sameAs": author.orcid and f"https://orcid.org/{author.orcid}",
            "affiliation": [{"@type": "Organization", "name": n} for n in author.affiliations],
        }
    )


def _timestamp(date: PostDate | None) -> str:
    """ISO 8601, no more precise than what was written."""
    if date is None:
        return ""
    return date.instant.isoformat() if date.clock and date.clock.tzinfo else date.isoformat()


def _filled(data: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in data.items() if value}
