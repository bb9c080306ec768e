"""The addresses that the plugins for pagination, archives and feeds gave out."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.permalinks import slugify, words
from benchpost.importer.model import flag_at, list_at, mapping_at, text_at
from benchpost.importer.sources import deep_merge

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Page, Site

_ARCHIVES = {
    "year": "/:year/",
    "month": "/:year/:month/",
    "day": "/:year/:month/:day/",
    "tag": "/tag/:name/",
    "category": "/category/:name/",
}
_PLURALS = {"tag": "tags", "category": "categories"}


def generated_urls(site: Site, config: Config) -> Iterator[str]:
    posts = [page for page in site.pages if page.is_post and page.urls and not page.is_draft]
    if not posts:
        return
    path = "/" + (config.text("paginate_path") or "page:num").strip("/") + "/"
    yield from _later_pages(path, config.text("paginate"), len(posts))
    for page in site.pages:  # In jekyll-paginate-v2, any page may be the first.
        if page.urls and flag_at(mapping_at(page.data, "pagination"), "enabled"):
            settings = deep_merge(config.values, page.data)["pagination"]
            path = text_at(settings, "permalink") or "/page:num/"
            path = f"{page.urls[0].rpartition('/')[0]}/{path.lstrip('/')}"
            yield from _later_pages(path, text_at(settings, "per_page") or "10", len(posts))
    plugins = [*list_at(config.values, "plugins"), *list_at(config.values, "gems")]
    if "jekyll-feed" in plugins or "minima" in config.text("theme") + config.text("remote_theme"):
        yield "/" + (config.text("feed", "path") or "feed.xml").lstrip("/")
    yield from site.feeds
    archives = mapping_at(config.values, "jekyll-archives")
    yield from sorted(set(_archives(mapping_at(archives, "posts") or archives, posts)))


def _later_pages(path: str, size: str, posts: int) -> list[str]:
    count = math.ceil(posts / int(size)) if re.fullmatch(r"[1-9]\d{0,5}", size) else 0
    return [path.replace(":num", str(number)) for number in range(2, count + 1)]


def _archives(settings: Data, posts: list[Page]) -> Iterator[str]:
    enabled = set(map(str, list_at(settings, "enabled")))
    for kind, usual in _ARCHIVES.items():
        plural = _PLURALS.get(kind, kind)
        paths = (text_at(settings, "permalinks", key) for key in (kind, plural))
        path = next(filter(None, paths), usual).replace(":type", kind)
        for post in posts if {plural, "all", "true"} & enabled else ():
            if kind in _PLURALS:
                slugs = (slugify(name).lower() for name in words(post.data, kind, plural))
                yield from (path.replace(":name", slug) for slug in slugs if slug)
            elif date := re.match(r"(\d{4})-(\d\d)-(\d\d)", text_at(post.fields, "date")):
                year, month, day = date.groups()
                yield path.replace(":year", year).replace(":month", month).replace(":day", day)
