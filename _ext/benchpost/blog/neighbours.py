"""The posts that a post's page leads on to."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.site.posts import slug

if TYPE_CHECKING:
    from benchpost.site.posts import Catalogue, Post

MAX_RELATED = 3
# Looking only this far along each tag keeps the work linear, and a new post's effect local.
_REACH = 5


@dataclass(frozen=True)
class Neighbours:
    older: Post | None
    newer: Post | None
    related: tuple[Post, ...]


def find_neighbours(catalogue: Catalogue) -> dict[str, Neighbours]:
    """For each post and translation with a page; in its own language where possible."""
    posts = [post for post in catalogue.posts if not all(v.link for v in catalogue.versions(post))]
    related = _related(posts)
    found = {}
    for place, post in enumerate(posts):
        older, newer = posts[place + 1 : place + 2], posts[max(place - 1, 0) : place]
        for version in catalogue.versions(post):
            groups = (older, newer, [posts[other] for other in related[place]])
            before, after, alike = (
                [catalogue.in_language(one, version.lang) or one for one in group]
                for group in groups
            )
            found[version.docname] = Neighbours(
                next(iter(before), None), next(iter(after), None), tuple(alike)
            )
    return found


def _related(posts: list[Post]) -> list[list[int]]:
    """By the number of shared tags, then by nearness in time."""
    tags = [set(map(slug, post.tags)) for post in posts]
    places_by_tag = defaultdict(list)
    for place, own in enumerate(tags):
        for tag in own:
            places_by_tag[tag].append(place)
    candidates: list[set[int]] = [set() for _ in posts]
    for places in places_by_tag.values():
        for rank, place in enumerate(places):
            candidates[place].update(places[max(rank - _REACH, 0) : rank + _REACH + 1])

    def best(place: int) -> list[int]:
        others = candidates[place] - {place}
        ranked = sorted((-len(tags[place] & tags[n]), abs(n - place), n) for n in others)
        return [other for *_, other in ranked[:MAX_RELATED]]

    return [best(place) for place in range(len(posts))]
