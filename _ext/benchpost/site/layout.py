"""Which pages are posts, and what the generated pages are called."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.core.pages import HAS_POSTS
from benchpost.util.docnames import READMES, is_folder_page
from benchpost.util.languages import split_suffix

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.environment import BuildEnvironment

_LISTING = re.compile(r"(?:tags|authors)/[^/]+|archive/\d{4}|page/\d+")


def folder_prefix(folder: str) -> str:
    path = posixpath.normpath(folder.replace("\\", "/").strip("/"))
    return "" if path == "." else f"{path}/"


@dataclass(frozen=True)
class Layout:
    prefixes: tuple[str, ...]
    """Each blog folder with a closing slash, or "" for the source folder itself."""

    @classmethod
    def of(cls, folders: Iterable[str]) -> Layout:
        return cls(tuple(map(folder_prefix, folders)))

    @property
    def root(self) -> str:
        """The start of the name of everything that is generated, such as ``blogs/``."""
        return self.prefixes[0] if self.prefixes else ""

    @property
    def index(self) -> str:
        return f"{self.root}index"

    def page(self, number: int) -> str:
        return f"{self.root}page/{number}"

    def tag(self, slug: str) -> str:
        return f"{self.root}tags/{slug}"

    def author(self, slug: str) -> str:
        return f"{self.root}authors/{slug}"

    def year(self, year: str) -> str:
        return f"{self.root}archive/{year}"

    def prefix_of(self, docname: str) -> str | None:
        """The innermost blog folder that holds a page."""
        return max((p for p in self.prefixes if docname.startswith(p)), key=len, default=None)

    def is_post(self, docname: str) -> bool:
        """Every page in a blog folder is, but for its front page and stand-ins for listings."""
        prefix = self.prefix_of(docname)
        if prefix is None:
            return False
        name = docname[len(prefix) :]
        if is_folder_page(split_suffix(name)[0]):
            return False
        return not (prefix == self.root and _LISTING.fullmatch(name))


def has_posts(env: BuildEnvironment) -> bool:
    """Whether the site loads a part that has posts and drafts, such as the blog or the news."""
    return bool(env.events.emit_firstresult(HAS_POSTS))


def layout(env: BuildEnvironment) -> Layout:
    """The blog's folders, and the names of its generated pages."""
    return Layout.of(env.config.benchpost_blog_dirs)


def introduction(env: BuildEnvironment) -> str:
    """The README that opens the generated index, or ""."""
    blog = layout(env)
    if not blog.prefixes or blog.index in env.found_docs:
        return ""
    names = (blog.root + name for name in READMES)
    return next((name for name in names if name in env.found_docs), "")
