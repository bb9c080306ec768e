"""The home page, and the pages that only listed posts, for which the blog index now stands."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.code import fenced
from benchpost.importer.model import BLOG, BLOG_FRONT, HOME, Page
from benchpost.importer.places import url_key

if TYPE_CHECKING:
    from benchpost.importer.generator import Generator
    from benchpost.importer.model import Site


def blog_front(site: Site) -> Page:
    """The page that introduces the blog index, or is it, and so holds its old addresses."""
    page = site.page_at(f"{BLOG}/{HOME}") or site.page_at(BLOG_FRONT)
    if not page:
        site.pages.append(page := Page(dest=BLOG_FRONT, fields={"title": "Blog"}))
    return page


def keep_addresses(site: Site, generator: Generator) -> None:
    """Lead the address of each list of posts, and of each feed, to its successor."""
    generated = list(generator.listings())
    taken = {url_key(url) for page in site.pages for url in page.urls}
    if urls := [url for url, _ in generated if url_key(url) not in taken]:
        blog_front(site).urls += urls


def home(site: Site, generator: Generator) -> Page:
    page = site.page_at(HOME)
    if not page:
        site.pages.append(page := Page(dest=HOME))
    if not re.search(r"^# |<h1|^=+$", page.body, re.MULTILINE):
        page.fields.setdefault("title", generator.profile.title or site.root.name)
    return page


def show_latest_posts(site: Site, generator: Generator) -> None:
    """Where the old home page's layout listed posts or news, so does the new one."""
    page = home(site, generator)
    lists_posts = generator.lists_posts_at_home(page)
    has_news = site.announcements and any(map(page.data.get, ("news", "announcements")))
    if not page.body.strip():
        page.body = f"\n{generator.profile.description}\n"
    if lists_posts and "```{news}" not in page.body and any(one.is_post for one in site.pages):
        page.append(fenced("{news}", ":limit: 10\n:style: cards"))
    elif has_news and "```{news}" not in page.body:
        page.append(fenced("{news}", ":limit: 5"))
