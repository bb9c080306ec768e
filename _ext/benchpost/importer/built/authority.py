"""Correct what a generator's reader found by what the old site really served."""

from __future__ import annotations

import html
import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.diff.sites import HOME, XML_SUFFIXES, address_of, is_machinery, is_page
from benchpost.importer import listings, withheld
from benchpost.importer.built import bodies
from benchpost.importer.built.matching import match_sources
from benchpost.importer.data import list_at, text_at
from benchpost.importer.generator import split_address
from benchpost.importer.model import BLOG, BLOG_INDEX
from benchpost.site.posts import slug
from benchpost.util.files import content_digest

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.diff.sites import BuiltSite
    from benchpost.importer.model import Profile, Site

NOT_SERVED = "the old site did not serve it"

_FEED = re.compile(r"<(?:rss|feed)[\s>]")
_ENTRY = re.compile(r"<(item|entry)[\s>].*?(?:</\1>|\Z)", re.DOTALL)
_ENTRY_LINK = re.compile(r"<link>\s*([^<\s]+)|<link\b[^<>]*?href=\"([^\"]+)")
_ENTRY_ID = re.compile(r"<(?:guid|id)\b[^<>]*>\s*(?:<!\[CDATA\[)?([^<\]\s]+)")
_ONE_NAME = re.compile(r"(?!.*\band\b)[\w .'-]+")  # The build would split any other.


class OldSite:
    """The old site's HTML, and the page of it that each source became."""

    def __init__(self, built: BuiltSite) -> None:
        self.built = built
        self.matches: dict[str, str] = {}

    def match_pages(self, site: Site) -> None:
        """Find the built page of each page that a generator's reader has published."""
        pages = [
            page for page in site.pages if page.source and page.collection and not page.is_draft
        ]
        texts = {page.source: page.body for page in pages}
        expected = {page.source: self.built.file_at(page.urls[0]) for page in pages if page.urls}
        self.matches = match_sources(self.built, texts, expected)
        # A page that only forwards its readers has no words to go by.
        forwarding = {s: name for s, name in expected.items() if self.built.refresh_of(name)}
        self.matches = forwarding | self.matches

    @cached_property
    def names_by_digest(self) -> dict[str, list[str]]:
        """The files that were served, by their content."""
        names = defaultdict(list)
        for name in sorted(self.built.files):
            names[content_digest(self.built.folder / name)].append(name)
        return names

    def served_copy(self, site: Site, source: str) -> str:
        """The served file that has a source's content and name, or else only its content."""
        names = self.names_by_digest.get(content_digest(site.root / source), [])
        shared = (name for name in names if f"/{source}".endswith(f"/{name}"))
        return next(shared, names[0] if names else "")

    def enforce(self, site: Site, profile: Profile) -> None:
        """Give each page and file its real address, and withhold those that had none."""
        if not profile.origin:
            profile.origin, profile.baseurl = split_address(self.built.root_url)
        if self.built.folder.is_relative_to(site.root) and self.built.folder != site.root:
            folder = self.built.folder.relative_to(site.root).as_posix()
            withheld.exclude(site, folder, "it is the built site")
        self._correct_pages(site)
        self._add_aliases(site)
        for source, asset in site.assets.items():
            if asset.url and not self.built.file_at(asset.url):
                if name := self.served_copy(site, source):
                    site.assets[source] = replace(asset, url=f"/{name}")
                else:
                    withheld.withhold_file(site, source, NOT_SERVED)

    def _correct_pages(self, site: Site) -> None:
        menus = self.built.menus
        order = list(dict.fromkeys(name for menu in menus for name in menu))
        positions = {name: index for index, name in enumerate(order)}
        feed_ids = dict(self._feed_ids())
        for page in (page for page in site.pages if page.source and not page.is_draft):
            if name := self.matches.get(page.source):
                if not page.urls or self.built.file_at(page.urls[0]) != name:
                    page.urls[:1] = [address_of(name)]
                    page.fields.pop("feed_id", None)
                page.menu_position = positions.get(name)
                if page.is_post and name in feed_ids:
                    page.fields["feed_id"] = feed_ids[name]
            elif page.collection or _post_folder(page.source) not in self._linked_github_posts:
                withheld.withhold_page(site, page, NOT_SERVED)

    def _add_aliases(self, site: Site) -> None:
        """Give a page the addresses that redirected to it, and those that showed it again."""
        owners = {self.matches[p.source]: p for p in site.pages if p.source in self.matches}
        by_text = {self._text_of(name): page for name, page in owners.items()}
        for name in (name for name in self.built.html_files if name not in owners):
            if self.built.refresh_of(name):
                page = owners.get(self.built.follow(address_of(name)))
            else:
                page = by_text.get(text) if (text := self._text_of(name)) else None
            if page and name not in map(self.built.file_at, page.urls):
                page.urls.insert(0 if name == HOME else len(page.urls), address_of(name))

    def _text_of(self, name: str) -> str:
        return "" if self.built.refresh_of(name) else self.built.page(name).article_text

    @cached_property
    def _linked_github_posts(self) -> set[str]:
        """The posts that were written for GitHub are public if the old site sent readers there."""
        texts = map(self.built.text, self.built.html_files)
        paths = (path for text in texts for path in re.findall(rf"/({BLOG}/[^\s\"'<>#?]+)", text))
        return {_post_folder(unquote(path)) for path in paths}

    @cached_property
    def feeds(self) -> list[str]:
        """The Atom and RSS files, the nearest to the root first."""
        names = (name for name in self.built.files if name.endswith(XML_SUFFIXES))
        found = (name for name in names if _FEED.search(self.built.text(name)[:2000]))
        return sorted(found, key=lambda name: (name.count("/"), name))

    def _feed_ids(self) -> Iterator[tuple[str, str]]:
        """Each page in a feed with its id. The main feed comes last, so that it wins."""
        for feed in reversed(self.feeds):
            for entry in _ENTRY.finditer(self.built.text(feed)):
                if link := _ENTRY_LINK.search(entry[0]):
                    url = html.unescape(link[1] or link[2])
                    given = _ENTRY_ID.search(entry[0])
                    yield self.built.target_of(feed, url), html.unescape(given[1]) if given else url

    def listings(self, site: Site) -> Iterator[tuple[str, str]]:
        """The address of each feed and list of posts, with the list that succeeds it."""
        successors: dict[str, str] = {}
        posts = set()
        for page in listings.published_posts(site):
            posts.add(self.matches.get(page.source))
            names = (text_at(one, "name") or one for one in list_at(page.fields, "authors"))
            plain = filter(_ONE_NAME.fullmatch, map(str, names))
            successors |= {slug(name): listings.author_page(name) for name in plain}
            successors |= {
                slug(tag): listings.tag_page(tag) for tag in list_at(page.fields, "tags")
            }
        unmatched = set(self.built.page_names) - set(self.matches.values())
        lists = {name for name in unmatched if posts & set(self.built.teasers(name).values())}
        aliases = (name for name in self.built.html_files if self.built.follow(f"/{name}") in lists)
        for name in (*self.feeds, *aliases):
            parts = (slug(part.partition(".")[0]) for part in reversed(name.split("/")))
            if not is_machinery(name):
                successor = next(filter(None, map(successors.get, parts)), BLOG_INDEX)
                yield address_of(name), successor

    def prefer_aliases(self, site: Site) -> None:
        """Take from a page that we made for a folder the address that led to an author's page."""
        written = {self.matches[page.source] for page in site.pages if page.source in self.matches}
        for page in (page for page in site.pages if not page.source):
            page.urls = [url for url in page.urls if self.built.follow(url) not in written]

    def restore_bodies(self, site: Site) -> None:
        """Write out in each page what the old generator made of its text."""
        for page in site.pages:
            name = self.matches.get(page.source, "")
            if is_page(name) and not page.is_rst and not self.built.refresh_of(name):
                article = self.built.page(name).article
                page.body = bodies.restore(page.body, article)
                bodies.add_shown_fields(page, article)


def _post_folder(path: str) -> str:
    """``blogs/NAME``, which a post written for GitHub shares with its translations."""
    return posixpath.splitext("/".join(path.split("/")[:2]))[0]
