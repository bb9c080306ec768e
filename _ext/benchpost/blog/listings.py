"""Which pages are generated, and which posts each lists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Container

    from benchpost.site.layout import Layout
    from benchpost.site.model import Author, Catalogue, Post

TITLE = "Blog"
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


def plan(
    catalogue: Catalogue, layout: Layout, per_page: int, taken: Container[str]
) -> dict[str, Listing]:
    """The pages to generate, by name. ``taken`` names those that the user wrote."""
    posts = sorted(catalogue.posts, key=lambda post: not post.pinned)
    chunks = [tuple(posts[n : n + per_page]) for n in range(0, len(posts), per_page)] or [()]
    first = layout.page(1) if layout.index in taken else layout.index
    pages = (first, *map(layout.page, range(2, len(chunks) + 1)))
    listings = [
        Listing(name, TITLE if number == 1 else f"{TITLE}, page {number}", chunk, number, pages)
        for number, (name, chunk) in enumerate(zip(pages, chunks, strict=True), 1)
    ]
    for slug, group in catalogue.tags.items():
        listings.append(Listing(layout.tag(slug), f"Posts tagged “{group.name}”", group.posts))
    # As the newest post describes them, for affiliations change.
    people = {one.slug: one for post in reversed(catalogue.everything) for one in post.authors}
    for slug, group in catalogue.authors.items():
        title = f"Posts by {group.name}"
        listings.append(Listing(layout.author(slug), title, group.posts, author=people[slug]))
    for year, group in catalogue.years.items():
        listings.append(Listing(layout.year(year), f"Posts from {year}", group.posts))
    return {listing.name: listing for listing in listings if listing.name not in taken}
