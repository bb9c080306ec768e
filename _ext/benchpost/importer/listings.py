"""The home page, and the pages that only listed posts, for which the blog index now stands."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from benchpost.importer.code import fenced
from benchpost.importer.jekyll.permalinks import slugify, words
from benchpost.importer.model import BLOG, BLOG_FRONT, HOME, Page, list_at, mapping_at, text_at
from benchpost.importer.places import url_key

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Site

_LISTING_LAYOUT = re.compile(r"home|blog|posts|archives?|tags?|categor(?:y|ies)|search")
_LISTS_POSTS = re.compile(r"\{%[^%]*\b(?:site|paginator)\.(?:posts|tags|categories)\b")
_NOT_PROSE = re.compile(
    r"\{%-?\s*for\b(?:.*endfor\s*-?%\}|.*)|\{%[^%]*%\}|\{\{[^{}]*\}\}|<h\d(?:[^<]|<(?!/?h\d))*+</h\d>|<[^<>]*>|^#[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def blog_front(site: Site) -> Page:
    """The page that introduces the blog index, or is it, and so holds its old addresses."""
    page = site.page_at(f"{BLOG}/{HOME}") or site.page_at(BLOG_FRONT)
    if not page:
        site.pages.append(page := Page(dest=BLOG_FRONT, fields={"title": "Blog"}))
    return page


def replace_listings(site: Site, config: Config) -> None:
    posts = [page for page in site.pages if page.is_post]
    for page in list(site.pages):
        if page.dest == HOME or page.collection in ("", "posts", "drafts") or not _is_listing(page):
            continue
        site.pages.remove(page)
        successor = blog_front(site) if posts else home(site, config)
        site.replaced[page.source] = successor
        successor.urls += page.urls
    if posts:
        taken = {url_key(url) for page in site.pages for url in page.urls}
        if urls := [
            url for url in _generated_urls(site, config, posts) if url_key(url) not in taken
        ]:
            blog_front(site).urls += urls


def _is_listing(page: Page) -> bool:
    lists = _LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")) or _LISTS_POSTS.search(
        page.body
    )
    return bool(lists) and page.is_readable and not _NOT_PROSE.sub("", page.body).strip()


def _generated_urls(site: Site, config: Config, posts: list[Page]) -> Iterator[str]:
    """The addresses that jekyll-paginate, jekyll-archives and jekyll-feed gave out."""
    published = [post for post in posts if post.urls and not post.is_draft]
    if re.fullmatch(r"[1-9]\d{0,5}", size := config.text("paginate")):
        path = "/" + (config.text("paginate_path") or "page:num").strip("/")
        numbers = range(2, math.ceil(len(published) / int(size)) + 1)
        yield from (f"{path.replace(':num', str(number))}/" for number in numbers)
    plugins = [*list_at(config.values, "plugins"), *list_at(config.values, "gems")]
    has_feed = "jekyll-feed" in plugins or "minima" in config.text("theme")
    has_feed |= any(site.holds(f"{config.folder}{path}feed.xml") for path in ("", "assets/"))
    if published and has_feed:
        yield "/" + (config.text("feed", "path") or "feed.xml").lstrip("/")
    archives = mapping_at(config.values, "jekyll-archives")
    for singular, plural in (("tag", "tags"), ("category", "categories")):
        if {plural, "all"} & set(map(str, list_at(archives, "enabled"))):
            path = text_at(archives, "permalinks", singular) or f"/{singular}/:name/"
            names = {name for post in published for name in words(post.data, singular, plural)}
            slugs = sorted({slugify(name).lower() for name in names} - {""})
            yield from (path.replace(":name", slug) for slug in slugs)


def home(site: Site, config: Config) -> Page:
    page = site.page_at(HOME)
    if not page:
        site.pages.append(page := Page(dest=HOME))
    if not re.search(r"^# |<h1|^=+$", page.body, re.MULTILINE):
        page.fields.setdefault("title", project_name(site, config))
    return page


def project_name(site: Site, config: Config) -> str:
    return config.text("title") or config.text("name") or site.root.name


def show_latest_posts(site: Site, config: Config) -> None:
    """Where the old home page's layout listed posts, so does the new one."""
    page = home(site, config)
    layout = text_at(page.data, "layout")
    lists_posts = not page.body.strip() or _LISTING_LAYOUT.fullmatch(layout)
    if not page.body.strip():
        page.body = f"\n{config.text('description')}\n"
    if lists_posts and "```{news}" not in page.body and any(one.is_post for one in site.pages):
        page.append(fenced("{news}", ":limit: 10\n:style: cards"))
