"""The home page, and the pages that only listed posts, for which the blog index now stands."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.markup.code import format_fence
from benchpost.importer.model import BLOG, BLOG_FRONT, BLOG_INDEX, HOME, ImportedPage
from benchpost.importer.places import SPHINX_PAGES, url_key
from benchpost.site.layout import Layout
from benchpost.site.posts import slug
from benchpost.util.dates import PostDate, parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.generator import Generator
    from benchpost.importer.model import Site

_LAYOUT = Layout.of([BLOG])


def ensure_blog_front(site: Site) -> ImportedPage:
    """The blog's front page, which holds the index's old addresses. It is added if missing."""
    page = site.page_at(f"{BLOG}/{HOME}") or site.page_at(BLOG_FRONT)
    if not page:
        site.pages.append(page := ImportedPage(dest=BLOG_FRONT, fields={"title": "Blog"}))
    return page


def keep_addresses(site: Site, generated: list[tuple[str, str]]) -> None:
    """Lead the address of each list of posts, and of each feed, to its successor."""
    if not any(page.is_post for page in site.pages):
        return
    taken = {url_key(url) for page in site.pages for url in page.urls}
    taken |= {url_key(asset.url) for asset in site.assets.values() if asset.url}
    for url, successor in generated:
        if url_key(url) in taken or url_key(url) in ("", f"{BLOG}/atom.xml"):
            continue
        taken.add(url_key(url))
        if url_key(url) in SPHINX_PAGES:
            site.redirects |= {url: "search"} if url == "/search/" else {}
        elif successor == BLOG_INDEX:
            ensure_blog_front(site).urls.append(url)
        else:
            site.redirects[url] = successor


def published_posts(site: Site) -> list[ImportedPage]:
    """The posts that a build lists today."""
    return [page for page in site.pages if page.is_post and page.urls and page.is_published]


def date_of(page: ImportedPage) -> PostDate | None:
    """A page's date, or None if it has none that can be read."""
    try:
        return parse_date(text_at(page.fields, "date"))
    except InputError:
        return None


def tag_page(name: str) -> str:
    """The name of the page that lists a tag's posts."""
    return _LAYOUT.tag(slug(name.strip(", ")))


def author_page(name: str) -> str:
    """The name of the page that lists an author's posts."""
    return _LAYOUT.author(slug(name))


def year_page(year: object) -> str:
    """The name of the page that lists a year's posts."""
    return _LAYOUT.year(str(year))


def later_page_numbers(posts: int, size: str) -> range:
    """The numbers of a list's pages after the first."""
    is_paged = re.fullmatch(r"[1-9]\d{0,5}(?:\.0)?", size)
    return range(2, math.ceil(posts / float(size)) + 1 if is_paged else 0)


def ensure_home(site: Site, generator: Generator) -> ImportedPage:
    """The home page, with a title. It is added if there is none."""
    page = site.page_at(HOME)
    if not page:
        site.pages.append(page := ImportedPage(dest=HOME))
    if not re.search(r"^# |<h1|^=+$", page.body, re.MULTILINE):
        page.fields.setdefault("title", generator.profile.title or site.root.name)
    return page


def show_latest_posts(site: Site, generator: Generator) -> None:
    """Where the old home page's layout listed posts or news, so does the new one."""
    page = ensure_home(site, generator)
    lists_posts = generator.lists_posts_at_home(page)
    has_news = site.announcements and any(map(page.data.get, ("news", "announcements")))
    if not page.body.strip():
        page.body = f"\n{generator.profile.description}\n"
    if lists_posts and "```{news}" not in page.body and any(one.is_post for one in site.pages):
        page.append(format_fence("{news}", ":limit: 10\n:style: cards"))
    elif has_news and "```{news}" not in page.body:
        page.append(format_fence("{news}", ":limit: 5"))
