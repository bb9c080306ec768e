"""The posts and lists of Material's blog plugin, and their addresses."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from babel.dates import format_datetime

from benchpost.importer import listings
from benchpost.importer.model import BLOG_INDEX, flag_at, list_at, text_at
from benchpost.importer.sources import folder_at

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.model import Data, Page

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
    """Paths are from the docs folder, with no suffix."""

    options: Data
    posts: list[Page] = field(default_factory=list)

    def option(self, name: str) -> str:
        value = text_at(self.options, name) or _DEFAULTS.get(name, "")
        return value if name == "blog_dir" else value.replace("{blog}", self.option("blog_dir"))

    @property
    def folder(self) -> str:
        return folder_at(self.option("blog_dir"))

    @property
    def post_folder(self) -> str:
        return folder_at(self.option("post_dir"))

    def path_of(self, post: Page, name: str) -> str:
        """``name`` is that of its file."""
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

    def lists(self, published: set[Page], authors: Data) -> Iterator[tuple[str, str]]:
        """The path of each list of posts, with its successor."""
        counts: Counter[tuple[str, str]] = Counter()
        for post in (post for post in self.posts if post in published):
            counts[f"{self.folder}index", BLOG_INDEX] += 1
            if (date := listings.date_of(post)) and flag_at(self.options, "archive", True):
                counts[
                    self._filled("archive_url_format", {"date": self._date(post, "archive")}),
                    listings.of_year(date.year),
                ] += 1
            for name in _categories(post) if flag_at(self.options, "categories", True) else ():
                counts[
                    self._filled("categories_url_format", {"slug": self._slug(name, "categories")}),
                    listings.of_tag(name),
                ] += 1
            for key in (
                map(str, list_at(post.data, "authors"))
                if flag_at(self.options, "authors_profiles")
                else ()
            ):
                values = {
                    "slug": text_at(authors, key, "slug") or key,
                    "name": text_at(authors, key, "name"),
                }
                counts[
                    self._filled("authors_profiles_url_format", values), listings.of_author(key)
                ] += 1
        for (path, successor), count in counts.items():
            yield path, successor
            for number in listings.later_pages(count, self.option("pagination_per_page")):
                later = self.option("pagination_url_format").replace("{page}", str(number))
                yield posixpath.join(path.removesuffix("index"), later), successor

    def _filled(self, option: str, values: dict[str, str]) -> str:
        path = re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], ""), self.option(option))
        return posixpath.normpath(self.folder + path.lstrip("/"))

    def _slug(self, text: str, kind: str) -> str:
        text = re.sub(r"</?[^>]*>", "", unicodedata.normalize("NFC", text)).strip().lower()
        return re.sub(r"[^\w\- ]", "", text).replace(" ", self.option(f"{kind}_slugify_separator"))

    def _date(self, post: Page, kind: str) -> str:
        date = listings.date_of(post)
        pattern = self.option(f"{kind}_url_date_format")
        return format_datetime(date.instant, pattern, locale="en") if date else ""


def _categories(post: Page) -> list[str]:
    return [name for name in list_at(post.data, "categories") if isinstance(name, str)]
