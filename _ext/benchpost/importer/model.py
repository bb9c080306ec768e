"""The site that is being imported: its settings, pages, files and report.

Paths are strings with forward slashes.
"""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.pages import MAX_PAGE_MEGABYTES
from benchpost.importer.data import Data, flag_at, text_at
from benchpost.util import files, frontmatter, yamltree
from benchpost.util.dates import latest_reading
from benchpost.util.problems import InputError, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable


HOME = "index.md"
BLOG = "blogs"
NEWS = "news"
BLOG_FRONT = f"{BLOG}/README.md"
BLOG_INDEX = f"{BLOG}/index"

MEDIA = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|mp4|webm|mov|mp3|ogg)$", re.IGNORECASE)

_FRONT = re.compile(rf"{BLOG}/(?:README|index)(?:\.[\w-]+)?")


def is_future(text: str) -> bool:
    """Whether a date may be still to come. False for "", which is no date."""
    return bool(text) and latest_reading(text).is_after(datetime.now(UTC))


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
class ImportedPage:
    """A page or post, with its old file and addresses, and its new path and front matter."""

    source: str = ""
    """From the folder being imported; "" for a page that the import makes."""
    dest: str = ""
    collection: str = ""
    """``pages``, ``posts``, ``drafts`` or a collection's name; "" for a post written for GitHub."""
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
    is_unlisted: bool = False
    """Whether the old site served it, but named it in no list or sitemap."""
    menu_position: int | None = None
    """Its place in the menus of the old built site, if that is known."""

    @property
    def docname(self) -> str:
        """Its new path without the suffix."""
        return posixpath.splitext(self.dest)[0]

    @property
    def is_post(self) -> bool:
        """Whether its new path makes it a post."""
        return self.dest.startswith(f"{BLOG}/") and not _FRONT.fullmatch(self.docname)

    @property
    def is_draft(self) -> bool:
        """Whether its new front matter has ``draft: true``."""
        return flag_at(self.fields, "draft")

    @property
    def is_published(self) -> bool:
        """Whether it is neither a draft nor a post whose date is still to come."""
        return not (self.is_draft or (self.is_post and is_future(text_at(self.fields, "date"))))

    @property
    def is_html(self) -> bool:
        """Whether its old file is HTML."""
        return self.source.lower().endswith((".html", ".htm"))

    @property
    def is_rst(self) -> bool:
        """Whether it stays reStructuredText."""
        return self.dest.endswith(".rst")

    def line_at(self, text: str, offset: int) -> int:
        """The line of its old file for an offset in its body."""
        return self.first_line + text.count("\n", 0, offset)

    def append(self, block: str) -> None:
        """Add a block at the end of its text."""
        self.body = f"{self.body.rstrip()}\n\n{block}\n"


@dataclass(frozen=True)
class Asset:
    """A file that is no page, with its old and new path."""

    source: str
    dest: str
    url: str = ""
    """Its old address, if it had one."""
    stays_with_page: bool = False
    """If not, it goes to the path of its old address."""


@dataclass
class Profile:
    """An old site's settings, in terms that all generators share."""

    path: str = ""
    """The settings file, or "" if there is no site but only posts written for GitHub."""
    folder: str = ""
    """Where the pages are: with a closing slash, or "" for the folder being imported."""
    other_folders: list[str] = field(default_factory=list)
    """Where else the generator looked for a linked file."""
    origin: str = ""
    """Like ``https://example.org``."""
    baseurl: str = ""
    """Like ``/project``."""
    links_to_sources: bool = False
    """Whether a relative link was resolved from the page's file, and not from its address."""
    title: str = ""
    description: str = ""
    author: str = ""
    copyright: str = ""
    language: str = ""
    logo: str = ""
    favicon: str = ""
    repositories: list[str] = field(default_factory=list)
    social_links: list[MenuItem] = field(default_factory=list)
    macros: Data = field(default_factory=dict)
    """TeX macros from the settings. Those in scripts and templates are found for every site."""
    conf: Data = field(default_factory=dict)
    """Further settings for ``conf.py``."""


@dataclass(frozen=True)
class MenuItem:
    """An item of a menu."""

    title: str
    url: str
    children: list[MenuItem] = field(default_factory=list)
    folder: str = ""
    """In a top menu, the new folder whose pages the item stands for, with a slash."""

    def urls(self) -> list[str]:
        """Its address and those of all items below it."""
        return [self.url, *(url for child in self.children for url in child.urls())]

    def size(self) -> int:
        """The number of items, counting this one and all below it."""
        return 1 + sum(child.size() for child in self.children)


@dataclass
class Site:
    """All that the import has read so far, and will write."""

    root: Path
    """The folder being imported."""
    pages: list[ImportedPage] = field(default_factory=list)
    assets: dict[str, Asset] = field(default_factory=dict)
    """By source."""
    replaced: dict[str, ImportedPage] = field(default_factory=dict)
    """The page that stands for each source which is no page any more."""
    data_documents: list[ImportedPage] = field(default_factory=list)
    """The documents of collections without ``output``, which only loops could show."""
    excluded: dict[str, str] = field(default_factory=dict)
    """The files and folders that stay behind, each with the reason. See ``withheld``."""
    withheld_files: dict[str, str] = field(default_factory=dict)
    """The files that get no address, each with the reason."""
    announcements: list[ImportedPage] = field(default_factory=list)
    """News that was kept as data or as documents with no page worth keeping."""
    feeds: dict[str, str] = field(default_factory=dict)
    """The templates from which the site made feeds of its own, by address."""
    redirects: dict[str, str] = field(default_factory=dict)
    """Old addresses that no front matter holds, each with the name of its new page."""
    texts: dict[str, str] = field(default_factory=dict)
    """Further files to write, by path."""
    binaries: dict[str, bytes] = field(default_factory=dict)
    tallies: dict[tuple[str, str, str], list[Note]] = field(default_factory=dict)
    """The remarks that share a line of the report, by kind, and by subject or else text."""
    notes: list[Note] = field(default_factory=list)

    def note(self, path: str, kind: str, text: str, line: int = 1) -> None:
        """Add a line to the report."""
        self.notes.append(Note(path, line, kind, text))

    def note_unreadable(self, path: str, problem: Problem) -> None:
        """Report a file that is left out because reading it met this problem."""
        self.note(path, "left_out", problem.text, problem.line or 1)

    def tally(self, path: str, kind: str, text: str, line: int = 1, subject: str = "") -> None:
        """Like ``note``, but all places with the same subject, or else text, share one line.

        The text continues the subject.
        """
        key = (kind, subject, "" if subject else text)
        self.tallies.setdefault(key, []).append(Note(path, line, kind, text))

    def report(self) -> list[Note]:
        """The notes and tallies, each once, in order of place."""
        notes = set(self.notes)
        for (kind, subject, _), remarks in self.tallies.items():
            first, *others = sorted({(one.path, one.line) for one in remarks})
            text = "; elsewhere it ".join(dict.fromkeys(one.text for one in sorted(remarks)))
            also = ", ".join(f"{path}:{line}" for path, line in others)
            count = f" ({len(remarks)} times; also at {also})" if others else ""
            notes.add(Note(*first, kind, f"{subject} {text}{count}".lstrip()))
        return sorted(notes)

    def page_at(self, dest: str) -> ImportedPage | None:
        """The page with this path, in any format."""
        docname = posixpath.splitext(dest)[0]
        return next((page for page in self.pages if page.docname == docname), None)

    def add_file(self, source: str, dest: str, url: str) -> None:
        """Add a file. A picture stays beside its page; any other goes to its old address."""
        self.assets[source] = Asset(source, dest, url, stays_with_page=bool(MEDIA.search(source)))

    def add_static_files(self, sources: Iterable[str], folder: str) -> None:
        """Add files that were served at their paths from a folder."""
        for source in sources:
            path = source.removeprefix(folder)
            self.assets[source] = Asset(source, path, f"/{path}")

    def replace(self, page: ImportedPage, successor: ImportedPage) -> None:
        """Remove a page, and lead its addresses and the links to it to another."""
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

    def read_page(self, source: str, collection: str) -> ImportedPage:
        """Read a page and its YAML front matter. One that is unreadable is marked and reported."""
        page = ImportedPage(source, collection=collection)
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
