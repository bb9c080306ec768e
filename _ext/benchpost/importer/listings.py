"""The home page, and the pages that only listed posts, for which the blog index now stands."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.code import fenced
from benchpost.importer.jekyll.plugins import generated_urls
from benchpost.importer.model import BLOG, BLOG_FRONT, HOME, Page, text_at
from benchpost.importer.places import url_key

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Site

_LISTING_LAYOUT = re.compile(r"home|blog|posts|archives?|tags?|categor(?:y|ies)|search")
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


def blog_front(site: Site) -> Page:
    """The page that introduces the blog index, or is it, and so holds its old addresses."""
    page = site.page_at(f"{BLOG}/{HOME}") or site.page_at(BLOG_FRONT)
    if not page:
        site.pages.append(page := Page(dest=BLOG_FRONT, fields={"title": "Blog"}))
    return page


def replace_listings(site: Site, config: Config) -> None:
    posts = [page for page in site.pages if page.is_post]
    generated = list(generated_urls(site, config))
    for page in list(site.pages):
        if page.dest == HOME or page.collection in ("", "posts", "drafts") or not _is_listing(page):
            continue
        site.replace(page, blog_front(site) if posts else home(site, config))
    taken = {url_key(url) for page in site.pages for url in page.urls}
    if urls := [url for url in generated if url_key(url) not in taken]:
        blog_front(site).urls += urls


def _is_listing(page: Page) -> bool:
    lists = _LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")) or _LISTS_POSTS.search(
        page.body
    )
    rest = _NOT_PROSE.sub("", _NOT_SHOWN.sub("", page.body))
    return bool(lists) and page.is_readable and not re.search(r"\w", rest)


def home(site: Site, config: Config) -> Page:
    page = site.page_at(HOME)
    if not page:
        site.pages.append(page := Page(dest=HOME))
    if not re.search(r"^# |<h1|^=+$", page.body, re.MULTILINE):
        page.fields.setdefault("title", project_name(site, config))
    return page


def project_name(site: Site, config: Config) -> str:
    title = config.text("title")
    if title == "blank":  # In al-folio, this asks for the owner's name.
        title = f"{config.text('first_name')} {config.text('last_name')}".strip()
    return title or config.text("name") or site.root.name


def show_latest_posts(site: Site, config: Config) -> None:
    """Where the old home page's layout listed posts or news, so does the new one."""
    page = home(site, config)
    layout = text_at(page.data, "layout")
    lists_posts = not page.body.strip() or _LISTING_LAYOUT.fullmatch(layout)
    has_news = site.announcements and any(map(page.data.get, ("news", "announcements")))
    if not page.body.strip():
        page.body = f"\n{config.text('description')}\n"
    if lists_posts and "```{news}" not in page.body and any(one.is_post for one in site.pages):
        page.append(fenced("{news}", ":limit: 10\n:style: cards"))
    elif has_news and "```{news}" not in page.body:
        page.append(fenced("{news}", ":limit: 5"))
