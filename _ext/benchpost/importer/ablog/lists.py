"""The lists of posts that ABlog made."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer import listings
from benchpost.importer.ablog.reader import names_in
from benchpost.importer.data import flag_at, list_at, mapping_at
from benchpost.importer.model import BLOG_INDEX

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage

# For each kind of list, the key of a post that fills it, and the title of the list of lists.
_CATALOGUES = {
    "tag": ("tags", "Tags"),
    "category": ("category", "Categories"),
    "author": ("authors", "Authors"),
    "language": ("language", "Languages"),
    "location": ("location", "Locations"),
}


@dataclass(frozen=True)
class PostList:
    """One of ABlog's generated pages, and the page that replaces it."""

    docname: str
    label: str
    title: str
    successor: str = BLOG_INDEX
    has_feed: bool = False


def find_post_lists(posts: list[ImportedPage], settings: Data, blog: str) -> list[PostList]:
    """All lists that ABlog made of these posts.

    ``blog`` is the name of the list of all posts, below which the others lay.
    """
    found = [
        PostList(blog, "blog-posts", "Posts", has_feed=True),
        PostList(f"{blog}/archive", "blog-archives", "Archives"),
        PostList(f"{blog}/drafts", "blog-drafts", "Drafts"),
        *(one for post in posts for one in _of_post(post, settings, blog)),
    ]
    return list(dict.fromkeys(found)) if posts else []


def _of_post(post: ImportedPage, settings: Data, blog: str) -> Iterator[PostList]:
    has_feed = flag_at(settings, "blog_feed_archives")
    if date := listings.date_of(post):
        year = str(date.year)
        yield PostList(
            f"{blog}/{year}", f"archive-{year}", year, listings.year_page(year), has_feed
        )
    for kind, (key, title) in _CATALOGUES.items():
        for label in names_in(post.data, key) or names_in(settings, f"blog_default_{kind}"):
            # The label may be a key in the settings, and then the address has the full name.
            name = str(next(iter(list_at(mapping_at(settings, f"blog_{kind}s"), label)), label))
            successor = (
                listings.author_page(label) if kind == "author" else listings.tag_page(label)
            )
            successor = BLOG_INDEX if kind in ("language", "location") else successor
            yield PostList(f"{blog}/{kind}", f"blog-{title.lower()}", title)
            docname = f"{blog}/{kind}/{_slug(name)}"
            yield PostList(docname, f"{kind}-{_slug(label)}", name, successor, has_feed)


def _slug(name: str) -> str:
    words = re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFKD", name)).strip().lower()
    return re.sub(r"[-\s]+", "-", words)
