"""The site on its way from one form to the other. Paths are strings with forward slashes."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from benchpost.base import files, frontmatter, yamltree
from benchpost.base.problems import InputError
from benchpost.core.pages import MAX_PAGE_MEGABYTES

if TYPE_CHECKING:
    from collections.abc import Mapping

Data: TypeAlias = dict[str, Any]
"""YAML as its author wrote it, so of any shape, with every scalar a string."""

HOME = "index.md"
BLOG = "blogs"
NEWS = "news"
BLOG_FRONT = f"{BLOG}/README.md"


def text_at(data: object, *keys: str) -> str:
    """The text under a chain of keys, or "" if there is anything else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data.strip() if isinstance(data, str) else ""


def list_at(data: Mapping[str, Any], key: str) -> list[Any]:
    """The value as a list, even if one item was written without the dash."""
    value = data.get(key)
    return value if isinstance(value, list) else [value] if value else []


def mapping_at(data: Mapping[str, Any], key: str) -> Data:
    value = data.get(key)
    return value if isinstance(value, dict) else {}


def flag_at(data: object, key: str, default: bool = False) -> bool:
    text = text_at(data, key).lower()
    return text not in ("false", "no", "off") if text else default


@dataclass(frozen=True, order=True)
class Note:
    """Something that the user should look at, in the file where it stood before."""

    path: str
    line: int
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.kind}: {self.text}"


@dataclass(eq=False)
class Page:
    source: str = ""
    """From the folder being imported; "" for a page that the import makes."""
    dest: str = ""
    collection: str = ""
    """``pages``, ``posts``, ``drafts`` or a collection's name; "" for what Jekyll never read."""
    body: str = ""
    first_line: int = 1
    written: Data = field(default_factory=dict)
    """Its own front matter."""
    data: Data = field(default_factory=dict)
    """The same, with the site's defaults."""
    fields: Data = field(default_factory=dict)
    """Its new front matter, but for ``redirect_from``."""
    urls: list[str] = field(default_factory=list)
    """Its old addresses below the site's root, the real one first."""
    has_front_matter: bool = False
    lacks_opening_line: bool = False
    is_readable: bool = True
    """If not, the file is copied as it is."""

    @property
    def docname(self) -> str:
        return posixpath.splitext(self.dest)[0]

    @property
    def is_post(self) -> bool:
        return self.dest.startswith(f"{BLOG}/") and self.dest not in (BLOG_FRONT, f"{BLOG}/{HOME}")

    @property
    def is_draft(self) -> bool:
        return flag_at(self.fields, "draft")

    @property
    def is_html(self) -> bool:
        return self.source.lower().endswith((".html", ".htm"))

    def append(self, block: str) -> None:
        self.body = f"{self.body.rstrip()}\n\n{block}\n"


@dataclass(frozen=True)
class Asset:
    source: str
    dest: str
    url: str = ""
    """Its old address, if it had one."""


@dataclass
class Site:
    root: Path
    """The folder being imported."""
    pages: list[Page] = field(default_factory=list)
    assets: dict[str, Asset] = field(default_factory=dict)
    """By source."""
    replaced: dict[str, Page] = field(default_factory=dict)
    """The page that stands for each source which is no page any more."""
    unpublished: list[Page] = field(default_factory=list)
    """The documents of collections without ``output``, which only loops could show."""
    announcements: list[Page] = field(default_factory=list)
    """News that was kept as data or as documents with no page worth keeping."""
    feeds: list[str] = field(default_factory=list)
    """The addresses of the feeds that the site made from templates of its own."""
    texts: dict[str, str] = field(default_factory=dict)
    """Further files to write, by path."""
    notes: list[Note] = field(default_factory=list)

    def note(self, path: str, kind: str, text: str, line: int = 1) -> None:
        self.notes.append(Note(path, line, kind, text))

    def page_at(self, dest: str) -> Page | None:
        return next((page for page in self.pages if page.dest == dest), None)

    def replace(self, page: Page, successor: Page) -> None:
        self.pages.remove(page)
        self.replaced[page.source] = successor
        successor.urls += page.urls

    def holds(self, source: str) -> bool:
        """Whether a path exists, and no ``..`` or symbolic link takes it out of the folder."""
        try:
            return (self.root / source).resolve(strict=True).is_relative_to(self.root)
        except (OSError, ValueError, RuntimeError):
            return False

    def read_text(self, source: str) -> str | None:
        """A text file's content, or None if there is no such file."""
        try:
            return files.read_text(self.root / source, 5) if self.holds(source) else None
        except InputError:
            return None

    def read_page(self, source: str, collection: str) -> Page:
        page = Page(source, collection=collection)
        try:
            text = files.read_text(self.root / source, MAX_PAGE_MEGABYTES)
        except InputError as error:
            problems, page.is_readable = [error.problem], False
        else:
            matter = frontmatter.parse(text)
            problems, page.is_readable = list(matter.problems), matter.is_readable
            page.written = {str(key): yamltree.plain(item) for key, item in matter.fields.items()}
            page.data = dict(page.written)
            page.body = "\n".join(text.split("\n")[matter.line_count :])
            page.first_line = matter.line_count + 1
            page.has_front_matter = matter.line_count > 0
            page.lacks_opening_line = page.has_front_matter and not text.lstrip().startswith("---")
        for problem in problems:
            outcome = "" if page.is_readable else ", so the file is copied unconverted"
            text = f"{problem.message}{outcome}; {problem.remedy}"
            self.note(source, problem.kind.code, text, problem.line or 1)
        return page
