"""The names that Jekyll gave to a page's Liquid."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.permalinks import words
from benchpost.importer.jekyll.values import UNKNOWN, Feed, Partial
from benchpost.importer.model import NEWS, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Page, Site

MAX_LAYOUTS = 16


def global_names(site: Site, config: Config, data_files: Data, repository: str) -> Data:
    """All but ``page``. ``repository`` is like ``owner/name``, or ""."""
    github = Partial({"url": config.origin + config.baseurl} | mapping_at(config.values, "github"))
    if repository:
        github.setdefault("repository_url", f"https://github.com/{repository}")
    collections: dict[str, list[Data]] = {name: [] for name in ("pages", *config.collections)}
    for page in sorted([*site.pages, *site.unpublished], key=_age):
        if page.is_published:
            collections.setdefault(page.collection, []).append(page_names(page, config))
    posts = collections.get("posts", [])[::-1]
    own: Data = dict.fromkeys(("time", "collections", "documents", "related_posts"), UNKNOWN)
    own |= collections | {
        "url": config.origin,
        "baseurl": config.baseurl,
        "github": github,
        "data": dict(data_files),
        "posts": Feed(posts),
        "tags": _feeds(posts, "tags"),
        "categories": _feeds(posts, "categories"),
        "html_pages": collections["pages"],
        "static_files": [_file(asset.url) for asset in site.assets.values() if asset.url],
    }
    for holder in (own, own["data"]):
        if site.announcements and any(text_at(item, "date") for item in list_at(holder, NEWS)):
            holder[NEWS] = Feed(list_at(holder, NEWS))
    first_page = Feed(posts, limit=config.text("paginate") or "10")
    return dict.fromkeys(("content", "layout", "theme"), UNKNOWN) | {
        "site": config.values | own,
        "paginator": {"posts": first_page, "page": "1", "total_pages": "1"},
        "jekyll": Partial(environment="production"),
    }


def page_names(page: Page, config: Config) -> Data:
    """Call it before the page's body is converted."""
    is_plain = "{{" not in page.body and "{%" not in page.body
    known = {
        "url": page.urls[0] if page.urls else UNKNOWN,
        "path": page.source.removeprefix(config.folder),
        "collection": page.collection,
        "tags": words(page.data, "tag", "tags"),
        "categories": list(dict.fromkeys(words(page.data, "category", "categories"))),
        "content": f"\n\n{page.body.strip()}\n\n" if is_plain else UNKNOWN,
    }
    derived = dict.fromkeys(("excerpt", "next", "previous", "id", "slug", "dir", "name"), UNKNOWN)
    if page.collection not in ("pages", "posts"):
        del derived["name"]
    return derived | page.fields | page.data | known


def layout_names(site: Site, config: Config, name: str) -> object:
    """The front matter of a layout and those round it. A theme's own is not known."""
    names: Data = {}
    for _ in range(MAX_LAYOUTS):
        source = f"{config.special_folder('layouts')}/{name}.html"
        if name in ("", "none", "null"):
            return names
        if not site.holds(source):
            break
        own = site.read_page(source, "").written
        names, name = own | names, text_at(own, "layout")
    return UNKNOWN


def _age(page: Page) -> tuple[str, str]:
    return text_at(page.fields, "date"), page.source


def _feeds(posts: list[Data], key: str) -> dict[str, Feed]:
    feeds: dict[str, Feed] = {}
    for post in posts:
        for name in post[key]:
            feeds.setdefault(name, Feed(tag=name)).append(post)
    return feeds


def _file(url: str) -> Data:
    name = posixpath.basename(url)
    stem, suffix = posixpath.splitext(name)
    return {"path": url, "name": name, "basename": stem, "extname": suffix}
