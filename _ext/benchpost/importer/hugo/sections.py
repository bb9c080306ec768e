"""Tell a Hugo site's posts from its other pages, and give each a path in the new site."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer.model import BLOG, list_at, mapping_at

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.model import Data

_BLOG = re.compile(r"blogs?|posts?|news|articles", re.IGNORECASE)
_NO_BLOG = re.compile(r"docs?|documentation|pages?|authors?|people|team", re.IGNORECASE)


@dataclass(frozen=True)
class Sections:
    """The top folders that hold posts. "" stands for the content folder itself."""

    of_posts: tuple[str, ...] = ()
    main: str | None = None
    """The one that becomes the blog folder. The others become folders within it, and tags."""

    @classmethod
    def find(cls, pages: Iterable[tuple[str, bool]], settings: Data) -> Sections:
        """Those that the settings or their names say, or else those with mostly dated pages.

        ``pages`` has each page's path, and whether it has a date.
        """
        tops = [(top_of(path), is_dated) for path, is_dated in pages]
        sizes = Counter(top for top, _ in tops)
        dates = Counter(top for top, is_dated in tops if is_dated)
        dated = [top for top, size in sizes.most_common() if dates[top] * 2 > size]
        listed = list_at(settings, "mainsections")
        listed = listed or list_at(mapping_at(settings, "params"), "mainsections")
        named = [
            top
            for top, _ in sizes.most_common()
            if _BLOG.fullmatch(top) or (top in listed and top in dated)
        ]
        found = named or [top for top in dated if top and not _NO_BLOG.fullmatch(top)]
        # Hugo's own template dates every new page, so a few at the top are no blog yet.
        found = found or [""] * ("" in dated and dates[""] > 3)
        is_first = found and (len(found) == 1 or _BLOG.fullmatch(found[0]))
        return cls(tuple(found), found[0] if is_first else None)

    def tag_of(self, path: str) -> str:
        """The tag that stands for the section of a post, or ""."""
        return top if (top := top_of(path)) in self.of_posts and top != self.main else ""

    def new_path(self, path: str, top: str) -> str:
        """Where a file of the section ``top`` goes."""
        if top in self.of_posts:
            path = posixpath.join(BLOG, path.removeprefix(f"{top}/") if top == self.main else path)
        return path if top in self.of_posts and top.lower() != BLOG else in_lower_folder(path)


def top_of(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


def in_lower_folder(path: str) -> str:
    """Hugo's addresses are in lower case, and on macOS the two spellings would be one file."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder.lower(), name)
