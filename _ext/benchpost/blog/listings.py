"""Which pages are generated, and which posts each lists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.site.layout import Layout
    from benchpost.site.model import Author, Catalogue, Group, Post

TITLE = translatable("Blog")
MOST_USED = 12
_NEARBY_PAGES = 2


@dataclass(frozen=True)
class Listing:
    name: str
    title: str
    posts: tuple[Post, ...]
    number: int = 0
    """Which page of the index this is, or 0 for the page of a tag, author or year."""
    pages: tuple[str, ...] = ()
    """The names of all pages of the index."""
    author: Author | None = None

    @property
    def pager(self) -> list[int | None]:
        """The page numbers to offer, with None for each gap."""
        last = len(self.pages)
        nearby = range(self.number - _NEARBY_PAGES, self.number + _NEARBY_PAGES + 1)
        result: list[int | None] = []
        before = 0
        for number in sorted({1, last, *(n for n in nearby if 1 <= n <= last)}):
            result += [None, number] if number > before + 1 else [number]
            before = number
        return result


def most_used(groups: Mapping[str, Group]) -> list[str]:
    """The slugs of the largest groups. They are in order of name, which a new post keeps."""
    return sorted(sorted(groups, key=lambda slug: -len(groups[slug].posts))[:MOST_USED])


def plan(
    catalogue: Catalogue, layout: Layout, per_page: int, lang: str, *, has_own_index: bool
) -> dict[str, Listing]:
    """The listings by name, with their titles in a language."""
    posts = sorted(catalogue.posts, key=lambda post: not post.pinned)
    chunks = [tuple(posts[n : n + per_page]) for n in range(0, len(posts), per_page)] or [()]
    first = layout.page(1) if has_own_index else layout.index
    pages = (first, *map(layout.page, range(2, len(chunks) + 1)))
    listings = [Listing(first, translate(TITLE, lang), chunks[0], 1, pages)]
    for number, chunk in enumerate(chunks[1:], 2):
        title = translate("Blog, page {number}", lang, number=number)
        listings.append(Listing(layout.page(number), title, chunk, number, pages))
    for slug, group in catalogue.tags.items():
        title = translate("Posts tagged “{tag}”", lang, tag=group.name)
        listings.append(Listing(layout.tag(slug), title, group.posts))
    for slug, group in catalogue.authors.items():
        title = translate("Posts by {author}", lang, author=group.name)
        author = catalogue.people[slug]
        listings.append(Listing(layout.author(slug), title, group.posts, author=author))
    for year, group in catalogue.years.items():
        title = translate("Posts from {year}", lang, year=year)
        listings.append(Listing(layout.year(year), title, group.posts))
    return {listing.name: listing for listing in listings}
