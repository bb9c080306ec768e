"""What the import needs to know of the program that built the old site."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.links import Links
    from benchpost.importer.model import Data, Page, Site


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
    title: str = ""
    description: str = ""
    author: str = ""
    copyright: str = ""
    language: str = ""
    logo: str = ""
    favicon: str = ""
    repositories: list[str] = field(default_factory=list)
    social_links: list[Entry] = field(default_factory=list)
    conf: Data = field(default_factory=dict)
    """Further settings for ``conf.py``."""


@dataclass(frozen=True)
class Entry:
    """An item of a menu."""

    title: str
    url: str
    children: list[Entry] = field(default_factory=list)

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


class Generator:
    """Reads one generator's settings, layout and syntax. The methods are called in this order.

    This class itself stands for a folder that has only posts written for GitHub.
    """

    name = "GitHub"
    links_to_sources = False
    """Whether a relative link was read from the page's file, rather than from its address."""
    is_sphinx = False
    """If so, the pages have their toctrees already."""

    def __init__(self, site: Site, path: str = "") -> None:
        """Read the settings file at ``path``. Raises ``InputError`` if it cannot be read."""
        self.site = site
        self.profile = Profile(path)

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        """Whether this file marks a site of this generator."""
        return False

    def read(self) -> None:
        """Add the pages, with their new front matter and old addresses, and the other files."""

    def listings(self) -> Iterable[tuple[str, str]]:
        """Each address of a list of posts or a feed, with the new page or feed that it leads to."""
        return ()

    def convert(self, links: Links) -> dict[str, str]:
        """Make each body Markdown that we read, and return the site variables still in use."""
        return {}

    def picture_address(self, page: Page, written: str) -> str | None:
        """Where a picture was, if the theme did not take its path as written."""
        return None

    def lists_posts_at_home(self, page: Page) -> bool:
        return not page.body.strip()

    def sections(self) -> dict[str, str]:
        """The title of each folder that should have a front page."""
        return {}

    def rank(self, page: Page) -> str:
        """A number or text that orders a page among its siblings, or ""."""
        return ""

    def menu(self) -> list[Entry]:
        """What leads the sidebar."""
        return []

    def closing_menu(self) -> list[Entry]:
        """What follows the remaining pages in the sidebar."""
        return []

    def menu_files(self) -> list[str]:
        return [self.profile.path]

    def authors(self) -> Data:
        """The content of ``authors.yml``."""
        return {}

    def note_leftovers(self) -> None:
        """Report the settings and files that have no place in the new site."""
