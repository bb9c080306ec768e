"""Lead the addresses of Hugo's lists, their later pages and their feeds to what succeeds them."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import listings
from benchpost.importer.data import text_at
from benchpost.importer.hugo import permalinks
from benchpost.importer.markup.code import format_fence
from benchpost.importer.model import BLOG_FRONT, BLOG_INDEX, HOME
from benchpost.importer.posts import is_blank

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.hugo.permalinks import ContentFile
    from benchpost.importer.hugo.reader import Reader
    from benchpost.importer.model import ImportedPage, Site


class Lists:
    """Finds the addresses of the home page's, sections' and taxonomies' lists."""

    def __init__(self, site: Site, reader: Reader, settings_file: str) -> None:
        self.site = site
        self.reader = reader
        self.settings_file = settings_file
        self.posts = set(listings.published_posts(site))
        self.other_feeds: list[str] = []

    def addresses(self) -> Iterator[tuple[str, str]]:
        """Each address, with the name of its new page. Pages that only listed posts are removed."""
        for language in self.reader.languages:
            own = [one for one in self.reader.contents if one.language is language]
            shown = [one for one in own if one.page.is_published]
            count = sum(one.page in self.posts for one in own)
            home = permalinks.list_addresses(
                f"{language.prefix}/", "home", count, language.settings
            )
            yield from ((url, BLOG_INDEX) for url in home)
            yield from permalinks.term_addresses(language, [one.page for one in shown], self.posts)
            for content in (one for one in shown if one.path):
                if content.kind == "section":
                    yield from self.section_addresses(content, own)
                elif _is_archive(content.page):
                    is_search = text_at(content.page.data, "layout") == "search"
                    successor = "search" if is_search else BLOG_INDEX
                    yield from ((url, successor) for url in self.remove_empty_page(content.page))
        if self.other_feeds:
            fate = "now hold the blog's posts" if self.posts else "are gone"
            text = f"only posts have feeds, so these {fate}: {', '.join(self.other_feeds)}"
            self.site.note(self.settings_file, "redirect", f"{text}; tell any subscribers")

    def section_addresses(
        self, section: ContentFile, own: list[ContentFile]
    ) -> Iterator[tuple[str, str]]:
        """A section's addresses. The new list replaces one of posts that has no text."""
        page, settings = section.page, section.language.settings
        top = section.path.partition("/")[0]
        if top in permalinks.taxonomies(settings):
            unused = permalinks.list_addresses(page.urls[0], "term", 0, settings)
            yield from ((url, BLOG_INDEX) for url in [*unused, *self.remove_empty_page(page)])
            return
        inside = [one for one in own if one.path.startswith(f"{section.path}/")]
        if top not in self.reader.sections.of_posts and not _is_archive(page):
            # A section of plain pages now lists them all at once.
            count = sum(posixpath.dirname(one.path) == section.path for one in inside)
            pages = permalinks.page_addresses(page.urls[0], count, settings)
            yield from ((url, page.docname) for url in pages)
            feeds = permalinks.feed_addresses(page.urls[0], "section", settings)
            self.other_feeds += feeds
            yield from ((url, BLOG_INDEX) for url in feeds)
            return
        count = sum(one.page in self.posts for one in inside)
        tag = self.reader.sections.tag_of(f"{section.path}/") if count else ""
        successor = listings.tag_page(tag) if tag else BLOG_INDEX
        urls = [*permalinks.list_addresses(page.urls[0], "section", count, settings)]
        yield from ((url, successor) for url in [*self.remove_empty_page(page), *urls])
        if tag and page in self.site.pages:
            page.append(format_fence("{news}", f":tags: {tag}\n:style: cards"))

    def remove_empty_page(self, page: ImportedPage) -> list[str]:
        """Remove a page that had no text of its own, and return its addresses."""
        if not (is_blank(page.body) and self.posts) or page.dest in (BLOG_FRONT, HOME):
            return []
        self.site.pages.remove(page)
        self.site.replaced[page.source or page.dest] = listings.ensure_blog_front(self.site)
        return page.urls


def _is_archive(page: ImportedPage) -> bool:
    return is_blank(page.body) and bool(
        re.fullmatch("archives?|search", text_at(page.data, "layout"))
    )
