"""The posts and lists of Material's blog plugin, and their addresses."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from babel import localedata
from babel.dates import format_datetime

from benchpost.importer import listings
from benchpost.importer.data import flag_at, list_at, text_at
from benchpost.importer.mkdocs.slugs import MATERIAL, Slugifier
from benchpost.importer.model import BLOG_INDEX
from benchpost.importer.sources import folder_at

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage

_DEFAULTS = {
    "blog_dir": "blog",
    "post_dir": "{blog}/posts",
    "post_url_date_format": "yyyy/MM/dd",
    "post_url_format": "{date}/{slug}",
    "post_url_max_categories": "1",
    "post_slugify_separator": "-",
    "post_excerpt_separator": "<!-- more -->",
    "archive_url_date_format": "yyyy",
    "archive_url_format": "archive/{date}",
    "categories_url_format": "category/{slug}",
    "categories_slugify_separator": "-",
    "authors_file": "{blog}/.authors.yml",
    "authors_profiles_url_format": "author/{slug}",
    "pagination_per_page": "10",
    "pagination_url_format": "page/{page}",
}


@dataclass
class Blog:
    """One instance of the blog plugin. Paths are from the docs folder, with no suffix."""

    options: Data
    posts: list[ImportedPage] = field(default_factory=list)
    slugs: dict[str, Slugifier] = field(default_factory=dict)
    """Those that the site chose, for "post" and "categories"."""
    language: str = ""

    def option(self, name: str) -> str:
        """The value of an option, or its default."""
        value = text_at(self.options, name) or _DEFAULTS.get(name, "")
        return value if name == "blog_dir" else value.replace("{blog}", self.option("blog_dir"))

    @property
    def folder(self) -> str:
        """The folder of the blog's index."""
        return folder_at(self.option("blog_dir"))

    @property
    def post_folder(self) -> str:
        """The folder of its posts."""
        return folder_at(self.option("post_dir"))

    def path_of(self, post: ImportedPage, name: str) -> str:
        """The path at which a post was served. ``name`` is that of its file."""
        heading = re.search(r"(?m)^# *(.+?)[ #]*$", post.body)
        title = text_at(post.data, "title") or (
            heading[1] if heading else re.sub("[-_]", " ", name)
        )
        limit = self.option("post_url_max_categories")
        categories = _categories(post)[: int(limit) if limit.isdecimal() else 1]
        values = {
            "slug": text_at(post.data, "slug") or self._slug(title, "post"),
            "date": self._date(post, "post"),
            "file": name,
            "categories": "/".join(self._slug(one, "categories") for one in categories),
        }
        return self._filled("post_url_format", values)

    def lists(self, published: set[ImportedPage], authors: Data) -> Iterator[tuple[str, str]]:
        """The path of each list of posts, with its successor."""
        posts = (post for post in self.posts if post in published)
        counts = Counter(one for post in posts for one in self._lists_with(post, authors))
        for (kind, path, successor), count in counts.items():
            yield path, successor
            is_paged = flag_at(
                self.options, f"{kind}_pagination", flag_at(self.options, "pagination", True)
            )
            size = self.option(f"{kind}_pagination_per_page") or self.option("pagination_per_page")
            for number in listings.later_page_numbers(count, size) if is_paged else ():
                later = self.option("pagination_url_format").replace("{page}", str(number))
                # The pages of the blog's index are indexes too.
                later = f"{later.strip('/')}/index" if kind == "blog" else later.strip("/")
                yield posixpath.join(self.folder if kind == "blog" else path, later), successor

    def _lists_with(self, post: ImportedPage, authors: Data) -> Iterator[tuple[str, str, str]]:
        """The kind, path and successor of each list that holds a post."""
        yield "blog", f"{self.folder}index", BLOG_INDEX
        if (date := listings.date_of(post)) and flag_at(self.options, "archive", True):
            path = self._filled("archive_url_format", {"date": self._date(post, "archive")})
            yield "archive", path, listings.year_page(date.year)
        for name in _categories(post) if flag_at(self.options, "categories", True) else ():
            path = self._filled("categories_url_format", {"slug": self._slug(name, "categories")})
            yield "categories", path, listings.tag_page(name)
        has_profiles = flag_at(self.options, "authors_profiles")
        for key in map(str, list_at(post.data, "authors")) if has_profiles else ():
            slug, name = text_at(authors, key, "slug") or key, text_at(authors, key, "name")
            path = self._filled("authors_profiles_url_format", {"slug": slug, "name": name})
            yield "authors_profiles", path, listings.author_page(key)

    def _filled(self, option: str, values: dict[str, str]) -> str:
        path = re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], ""), self.option(option))
        return posixpath.normpath(self.folder + path.lstrip("/"))

    def _slug(self, text: str, kind: str) -> str:
        return self.slugs.get(kind, MATERIAL).of(text, self.option(f"{kind}_slugify_separator"))

    def _date(self, post: ImportedPage, kind: str) -> str:
        date = listings.date_of(post)
        pattern = self.option(f"{kind}_url_date_format")
        locale = self.language.replace("-", "_")
        locale = locale if locale in localedata.locale_identifiers() else "en"
        return format_datetime(date.instant, pattern, locale=locale) if date else ""


def _categories(post: ImportedPage) -> list[str]:
    return [name for name in list_at(post.data, "categories") if isinstance(name, str)]
