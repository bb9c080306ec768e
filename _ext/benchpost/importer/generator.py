"""What the import needs to know of the program that built the old site."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.data import text_at
from benchpost.importer.model import MenuItem, Profile
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site


class Generator:
    """Reads one generator's settings, layout and syntax. The methods are called in this order.

    This class itself stands for a folder that has only posts written for GitHub.
    """

    name = "GitHub"
    reads_blog_folder = False
    """Whether it decides what in ``blogs/`` is a post, if that is among its sources."""
    has_toctrees = False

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

    def keep_addresses_as_feed_ids(self) -> None:
        """Set each post's ``feed_id`` to its full old address."""
        root = self.profile.origin + self.profile.baseurl
        for page in self.site.pages if self.profile.origin else ():
            if page.is_post and page.urls and not page.is_draft:
                page.fields["feed_id"] = root + self.quote_for_feed(page.urls[0])

    def quote_for_feed(self, path: str) -> str:
        """A path as the old feed spelled it."""
        return quote(path, safe="/!$&'()*+,;=:@")

    def listings(self) -> Iterable[tuple[str, str]]:
        """Each address of a list of posts or a feed, with the name of the list that succeeds it."""
        return ()

    def convert(self, links: Links) -> dict[str, str]:
        """Make each body Markdown that we read, and return the site variables still in use."""
        return {}

    def picture_address(self, page: ImportedPage, written: str) -> str | None:
        """Where a picture was, if the theme did not take its path as written."""
        return None

    def lists_posts_at_home(self, page: ImportedPage) -> bool:
        """Whether the old home page showed the latest posts."""
        return not page.body.strip()

    def sections(self) -> dict[str, str]:
        """The title of each folder that should have a front page."""
        return {}

    def rank(self, page: ImportedPage) -> str:
        """A number or text that orders a page among its siblings, or ""."""
        return ""

    def label(self, page: ImportedPage) -> str:
        """A page's name in the sidebar, if that is not its title."""
        return ""

    def top_menu(self) -> list[MenuItem]:
        """The items of the old site's header."""
        return []

    def menu(self) -> list[MenuItem]:
        """The items at the top of the sidebar."""
        return []

    def closing_menu(self) -> list[MenuItem]:
        """The items at the bottom of the sidebar, after the pages that no menu names."""
        return []

    def menu_files(self) -> list[str]:
        """The files that define the menus, for the report."""
        return [self.profile.path]

    def authors(self) -> Data:
        """The content of ``authors.yml``."""
        return {}

    def note_leftovers(self) -> None:
        """Report the settings and files that have no place in the new site."""


def find_external_links(value: object) -> list[MenuItem]:
    """The links to other sites anywhere in a theme's setting, such as that for social media."""
    if isinstance(value, list):
        return [entry for item in value for entry in find_external_links(item)]
    if not isinstance(value, dict):
        return []
    urls = (text_at(value, key) for key in ("url", "link", "href"))
    if url := next(filter(is_web_address, urls), ""):
        names = (text_at(value, key) for key in ("title", "name", "label", "text"))
        icon = re.sub(r".*(?:/|\bfa-)", "", text_at(value, "icon") or text_at(value, "platform"))
        return [MenuItem(next(filter(None, names), icon.capitalize()), url)]
    named = [MenuItem(key.capitalize(), text_at(value, key)) for key in value]
    return [entry for entry in named if is_web_address(entry.url)] + find_external_links(
        [*value.values()]
    )


def split_address(url: str) -> tuple[str, str]:
    """The ``origin`` and ``baseurl`` of a site's address."""
    origin = re.match(r"(?:https?://[^/]+)?", url)
    assert origin
    return origin[0], f"/{url[origin.end() :].strip('/')}".rstrip("/")
