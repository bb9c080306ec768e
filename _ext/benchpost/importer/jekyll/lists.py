"""Find a Jekyll site's lists of posts and its feeds, from plugins or pages, and their addresses."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer import listings
from benchpost.importer.data import deep_merge, flag_at, list_at, mapping_at, text_at
from benchpost.importer.jekyll.permalinks import DATED_NAME, list_words, slugify
from benchpost.importer.model import BLOG_INDEX

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import ImportedPage, Site

_ARCHIVES = {
    "year": "/:year/",
    "month": "/:year/:month/",
    "day": "/:year/:month/:day/",
    "tag": "/tag/:name/",
    "category": "/category/:name/",
}
_LOOP_OVER_TAG = re.compile(r"""\bin site\.(?:tags|categories)(?:\.([\w-]+)|\[["']([^"']+))""")
_PLURALS = {"tag": "tags", "category": "categories"}


def generated_urls(site: Site, config: Config) -> Iterator[tuple[str, str]]:
    """Each address, with the list that succeeds it."""
    posts = listings.published_posts(site)
    if not posts:
        return
    yield from ((url, BLOG_INDEX) for url in _pagination(site, config, len(posts)))
    for url, template in site.feeds.items():
        tag = _LOOP_OVER_TAG.search(template)
        yield url, _listing_of(tag[1] or tag[2], posts) if tag else BLOG_INDEX
    if has_feed_plugin(config):
        yield from _feeds(mapping_at(config.values, "feed"), posts)
    archives = mapping_at(config.values, "jekyll-archives")
    yield from sorted(set(_archives(mapping_at(archives, "posts") or archives, posts)))


def has_feed_plugin(config: Config) -> bool:
    """Whether jekyll-feed ran, by name or through the Minima theme."""
    plugins = [*list_at(config.values, "plugins"), *list_at(config.values, "gems")]
    return "jekyll-feed" in plugins or "minima" in config.text("theme") + config.text(
        "remote_theme"
    )


def keep_feed_ids(site: Site, config: Config) -> None:
    """Give each post the id that it had in the site's own feed, or else in jekyll-feed's."""
    template = min(
        site.feeds.values(), key=lambda one: bool(_LOOP_OVER_TAG.search(one)), default=""
    )
    if not (config.origin and (template or has_feed_plugin(config))):
        return
    own = re.search(r"<(?:guid|id)\b[^<]*\b(?!site|page)\w+\.(url|id)\b[^<]*", template)
    base = config.baseurl if not own or re.search("baseurl|absolute_url", own[0]) else ""
    for post in (page for page in site.pages if page.collection == "posts" and page.urls):
        path = post.urls[0]
        if not own or own[1] == "id":
            dated = DATED_NAME.fullmatch(posixpath.splitext(posixpath.basename(post.source))[0])
            slug = text_at(post.data, "slug") or (dated[2] if dated else "")
            path = posixpath.join(posixpath.dirname(path.rstrip("/")), slug)
        post.fields["feed_id"] = config.origin + base + quote(path, safe="/!$&'()*+,;=:@")


def _pagination(site: Site, config: Config, posts: int) -> Iterator[str]:
    sizes = {
        "/" + (config.text("paginate_path") or "page:num").strip("/") + "/": config.text("paginate")
    }
    for page in site.pages:  # In jekyll-paginate-v2, any page may be the first.
        if page.urls and flag_at(mapping_at(page.data, "pagination"), "enabled"):
            settings = deep_merge(config.values, page.data)["pagination"]
            path = text_at(settings, "permalink") or "/page:num/"
            path = f"{page.urls[0].rpartition('/')[0]}/{path.lstrip('/')}"
            sizes[path] = text_at(settings, "per_page") or "10"
    for path, size in sizes.items():
        yield from (path.replace(":num", str(n)) for n in listings.later_page_numbers(posts, size))


def _feeds(settings: Data, posts: list[ImportedPage]) -> Iterator[tuple[str, str]]:
    yield "/" + (text_at(settings, "path") or "feed.xml").lstrip("/"), BLOG_INDEX
    categories = {
        name for post in posts for name in list_words(post.data, "category", "categories")
    }
    for name in map(str, list_at(settings, "categories")):
        yield f"/feed/{name}.xml", listings.tag_page(name) if name in categories else BLOG_INDEX
    options = mapping_at(settings, "tags")
    if options or flag_at(settings, "tags"):
        folder = (text_at(options, "path") or "feed/by_tag").strip("/")
        for name in sorted(
            {name for post in posts for name in list_words(post.data, "tag", "tags")}
        ):
            is_wanted = name in (list_at(options, "only") or [name])
            if is_wanted and name not in list_at(options, "except"):
                yield f"/{folder}/{name}.xml", _listing_of(name, posts)


def _listing_of(name: str, posts: list[ImportedPage]) -> str:
    """The list for an old tag, or the blog's index if the import split the tags differently."""
    is_kept = any(name.strip(",") in list_at(post.fields, "tags") for post in posts)
    return listings.tag_page(name) if is_kept else BLOG_INDEX


def _archives(settings: Data, posts: list[ImportedPage]) -> Iterator[tuple[str, str]]:
    enabled = set(map(str, list_at(settings, "enabled")))
    for kind, usual in _ARCHIVES.items():
        plural = _PLURALS.get(kind, kind)
        paths = (text_at(settings, "permalinks", key) for key in (kind, plural))
        path = next(filter(None, paths), usual).replace(":type", kind)
        for post in posts if {plural, "all", "true"} & enabled else ():
            if kind in _PLURALS:
                for name in filter(slugify, list_words(post.data, kind, plural)):
                    yield path.replace(":name", slugify(name).lower()), _listing_of(name, [post])
            elif date := re.match(r"(\d{4})-(\d\d)-(\d\d)", text_at(post.fields, "date")):
                year, month, day = date.groups()
                url = path.replace(":year", year).replace(":month", month).replace(":day", day)
                yield url, listings.year_page(year)


LISTING_LAYOUT = re.compile(r"home|blog|posts|archives?|tags?|categor(?:y|ies)|search")
_LISTS_POSTS = re.compile(r"\{%[^%]*\b(?:site|paginator)\.(?:posts|tags|categories)\b")
_NOT_SHOWN = re.compile(
    r"\{%-?\s*comment\b(?:(?!\{%).)*+|<!--(?:(?!<!--|-->).)*+|&\w+;"
    r"|\{%-?\s*if\s+paginator\b(?:.*endif\s*-?%\}|.*)",
    re.DOTALL,
)
_NOT_PROSE = re.compile(
    r"\{%-?\s*for\b(?:.*endfor\s*-?%\}|.*)|\{%[^%]*%\}|\{\{[^{}]*\}\}|<h\d(?:[^<]|<(?!/?h\d))*+</h\d>|<[^<>]*>|^#[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def is_listing(page: ImportedPage) -> bool:
    """Whether a page's Liquid or layout did nothing but list posts."""
    lists = LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")) or _LISTS_POSTS.search(page.body)
    rest = _NOT_PROSE.sub("", _NOT_SHOWN.sub("", page.body))
    return bool(lists) and page.is_readable and not re.search(r"\w", rest)
