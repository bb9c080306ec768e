"""Put every page in one toctree, in the order that the old site showed."""

from __future__ import annotations

import math
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from benchpost.importer import listings
from benchpost.importer.data import flag_at, text_at
from benchpost.importer.markup.code import format_fence
from benchpost.importer.model import BLOG, BLOG_FRONT, BLOG_INDEX, HOME, ImportedPage
from benchpost.importer.places import SPHINX_PAGES, url_key
from benchpost.importer.sources import find_line
from benchpost.site.posts import slug
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from benchpost.importer.generator import Generator
    from benchpost.importer.links import Links
    from benchpost.importer.model import MenuItem, Site

_BLOG_WORDS = re.compile(r"blog|posts|news|archives?", re.IGNORECASE)


@dataclass
class _Toctree:
    caption: str = ""
    lines: list[str] = field(default_factory=list)
    is_closed: bool = False


class Navigation:
    """Adds the toctrees that make the header and the sidebar."""

    def __init__(self, site: Site, generator: Generator, links: Links) -> None:
        self.site = site
        self.generator = generator
        self.profile = generator.profile
        self.links = links
        self.home = listings.ensure_home(site, generator)
        self.by_dest = {page.dest: page for page in site.pages}
        self.placed: set[ImportedPage | str] = {self.home}
        self.toctrees: dict[ImportedPage, list[_Toctree]] = defaultdict(list)
        self.children: dict[ImportedPage, list[ImportedPage]] = defaultdict(list)
        self.fronts: dict[str, ImportedPage] = {}
        """By folder, the page of the header's link that stands for it."""

    def build(self) -> None:
        """List the menus' pages first, then the others below their parents."""
        pages = sorted(filter(_is_in_sidebar, self.site.pages), key=self.order)
        self.add_section_pages(pages)
        below = self.find_parents(pages)
        self.add_top_menu([page for page in pages if page not in below])
        self.add_entries(self.home, self.generator.menu())
        made = (page for page in pages if not page.source and page not in self.placed)
        for section in sorted(made, key=lambda page: -page.dest.count("/")):
            is_unused = self.placed.issuperset(self.children[section])  # The menu went round it.
            if is_unused and not section.urls:
                pages.remove(section)
                self.site.pages.remove(section)
                self.placed.add(section)  # So that the section above does not list it.
        for page in pages:
            if page not in below:
                self.add_page(self.front_of(page), page)
        for parent, children in list(self.children.items()):
            for child in children:
                self.add_page(parent, child)
        self.add_entries(self.home, self.generator.closing_menu())
        for page, toctrees in self.toctrees.items():
            self.write(page, toctrees)

    def order(self, page: ImportedPage) -> tuple[float, str, str]:
        """The key that sorts a page among its siblings."""
        if page.menu_position is not None:
            return -math.inf, f"{page.menu_position:09}", page.dest
        rank = self.generator.rank(page)
        if re.fullmatch(r"-?\d+(?:\.\d+)?", rank):
            return float(rank), "", page.dest
        return math.inf, rank or "\U0010ffff", text_at(page.fields, "title").lower() or page.dest

    def add_section_pages(self, pages: list[ImportedPage]) -> None:
        """Give a front page to each section that has none."""
        for name, title in self.generator.sections().items():
            has_members = any(page.dest.startswith(f"{name}/") for page in pages)
            is_free = url_key(name) not in self.links.pages_by_url
            dest = f"{name}/{HOME}"
            if has_members and is_free and dest not in self.by_dest:
                page = self.by_dest[dest] = ImportedPage(dest=dest, fields={"title": title})
                self.links.pages_by_url[name] = page
                self.site.pages.append(page)
                pages.append(page)

    def find_parents(self, pages: list[ImportedPage]) -> set[ImportedPage]:
        """Fill in ``children``, and return the pages that have a parent.

        The parent is the page that just-the-docs' ``parent`` names, or else the nearest index
        above.
        """
        by_title = defaultdict(list)
        for page in pages:
            by_title[text_at(page.data, "title")].append(page)
        below = set()
        parents: dict[ImportedPage, ImportedPage] = {}
        for page in pages:
            named = by_title[title] if (title := text_at(page.data, "parent")) else []
            grand = text_at(page.data, "grand_parent")
            named = [one for one in named if not grand or text_at(one.data, "parent") == grand]
            named.sort(key=lambda one: -len(posixpath.commonprefix([one.dest, page.dest])))
            parent = next((one for one in named if one is not page), None) or self.index_above(page)
            ancestor = parent
            while ancestor and ancestor is not page:
                ancestor = parents.get(ancestor)
            if parent and not ancestor:
                parents[page] = parent
                self.children[parent].append(page)
                below.add(page)
        return below

    def index_above(self, page: ImportedPage) -> ImportedPage | None:
        """The nearest index page in the folders above a page."""
        if "nav_order" in page.data and page.collection == "pages":
            return None  # In just-the-docs, folders mean nothing.
        folder = page.dest
        while folder := posixpath.dirname(folder):
            index = self.by_dest.get(f"{folder}/{HOME}")
            if index and index is not page and _is_in_sidebar(index):
                return index
        return None

    def add_top_menu(self, unparented: list[ImportedPage]) -> None:
        """Write the home page's first toctree, which is the header: one entry for each item."""
        below = []
        for entry in self.in_built_order(self.generator.top_menu()):
            if self.is_blog(entry):
                self.add_blog(entry)
                continue
            page = self.page_for(entry) if entry.url else self.front_page(entry, unparented)
            if page and _is_in_sidebar(page):
                self.add_page(self.home, page, entry.title, is_in_menu=True)
                below.append((page, entry.children))
                if entry.folder:
                    self.fronts.setdefault(entry.folder, page)
            else:
                self.add_entries(self.home, [replace(entry, children=[])])
                below.append((self.home, [replace(entry, url="")]))
        for toctree in self.toctrees[self.home]:
            toctree.is_closed = True
        for page, entries in below:
            self.add_entries(page, entries)

    def is_blog(self, entry: MenuItem) -> bool:
        """Whether a menu item leads to the list of posts."""
        if page := self.page_for(entry):
            return page.dest in (BLOG_FRONT, f"{BLOG}/{HOME}")
        names = (entry.title, url_key(entry.url))
        is_named = entry.url.startswith("/") and any(map(_BLOG_WORDS.fullmatch, names))
        return is_named and any(page.is_post for page in self.site.pages)

    def add_blog(self, entry: MenuItem) -> None:
        """List the blog's index in the header, and keep the address that it had."""
        self.add_entries(self.home, [replace(entry, children=[])])
        if BLOG_INDEX not in self.placed:
            self.placed.add(BLOG_INDEX)
            self.add_line(self.home, entry.title, BLOG_INDEX, "")

    def front_page(self, entry: MenuItem, unparented: list[ImportedPage]) -> ImportedPage | None:
        """The page for an item of the top menu that has no address: its first, or a new one."""
        if entry.folder:
            named = (self.page_for(replace(entry, url=url)) for url in entry.urls() if url)
            inside = (page for page in unparented if page.dest.startswith(entry.folder))
            return next((p for p in (*named, *inside) if p and p not in self.placed), None)
        first = self.page_for(entry.children[0]) if entry.children else None
        first = None if first in self.placed else first
        name = slug(_plain(entry.title))
        is_taken = f"{name}.md" in self.by_dest or name in (*self.links.pages_by_url, *SPHINX_PAGES)
        is_index = first and first.dest.endswith(f"/{HOME}")
        if is_index or is_taken or not (entry.children and entry.title):
            return first
        page = ImportedPage(dest=f"{name}.md", fields={"title": _plain(entry.title)})
        self.by_dest[page.dest] = page
        self.site.pages.append(page)
        return page

    def front_of(self, page: ImportedPage) -> ImportedPage:
        """The page below which to list one that has no parent."""
        fronts = (front for folder, front in self.fronts.items() if page.dest.startswith(folder))
        return next(fronts, self.home)

    def add_entries(self, parent: ImportedPage, entries: list[MenuItem], caption: str = "") -> None:
        """List the items of a menu below a page."""
        for entry in self.in_built_order(entries):
            page = self.page_for(entry)
            if page and _is_in_sidebar(page):
                self.add_page(parent, page, entry.title, caption, is_in_menu=True)
                self.add_entries(page, entry.children)
                continue
            if not page and is_web_address(entry.url) and entry.url not in self.placed:
                self.placed.add(entry.url)
                self.add_line(parent, entry.title or entry.url, entry.url, caption)
            elif not page and entry.url.startswith("/"):
                self.add_missing(parent, entry, caption)
            self.add_entries(parent, entry.children, caption or entry.title)

    def in_built_order(self, entries: list[MenuItem]) -> list[MenuItem]:
        """Sort the items whose place the old built site shows. The others stay where they are."""
        positions = [self.position_of(entry) for entry in entries]
        known = iter(sorted((at, index) for index, at in enumerate(positions) if at is not None))
        return [entries[i if at is None else next(known)[1]] for i, at in enumerate(positions)]

    def position_of(self, entry: MenuItem) -> int | None:
        """The place in the built menus of an item's page, or else of the first below it."""
        page = self.page_for(entry)
        found = [page.menu_position if page else None, *map(self.position_of, entry.children)]
        return next((position for position in found if position is not None), None)

    def page_for(self, entry: MenuItem) -> ImportedPage | None:
        """The page that a menu item leads to."""
        root = ImportedPage(self.profile.path)
        url = entry.url if re.match(r"\w+:|/|#|$", entry.url) else f"/{entry.url}"
        return self.links.page_for(root, url)

    def add_missing(self, parent: ImportedPage, entry: MenuItem, caption: str) -> None:
        """Handle a menu item that leads to no page: the blog, a file, or else a dead link."""
        path = entry.url.removeprefix(self.profile.baseurl)
        if url_key(path) == "search":
            return  # Every page has a search box.
        if self.is_blog(entry):
            listings.ensure_blog_front(self.site).urls.append(re.split("[?#]", entry.url)[0])
        elif self.profile.origin and self.links.file_at(path):
            # A toctree can name no file but by its full address.
            url = self.profile.origin + self.profile.baseurl + path
            self.add_line(parent, entry.title or path, url, caption)
        else:
            text = f'the menu entry "{entry.title}" leads to {entry.url}, which is no page'
            files = [*self.generator.menu_files(), self.profile.path]
            source, line = find_line(self.site, files, entry.url)
            self.site.note(source, "left_out", f"{text}; if it matters, add it to a toctree", line)

    def add_page(
        self,
        parent: ImportedPage,
        page: ImportedPage,
        title: str = "",
        caption: str = "",
        is_in_menu: bool = False,
    ) -> None:
        """List a page once, or mark it as an orphan if the old sidebar left it out."""
        if page in self.placed:
            return
        if flag_at(page.data, "nav_exclude") and not (title or is_in_menu):
            page.fields["orphan"] = "true"
            return
        self.placed.add(page)
        title = title or self.generator.label(page)
        path = posixpath.relpath(f"/{page.docname}", posixpath.dirname(f"/{parent.dest}"))
        self.add_line(parent, title, f"/{page.docname}" if path.startswith("..") else path, caption)

    def add_line(self, parent: ImportedPage, title: str, target: str, caption: str) -> None:
        """Add an entry to a page's last toctree, or to a new one if the caption differs."""
        toctrees = self.toctrees[parent]
        if not toctrees or toctrees[-1].is_closed or toctrees[-1].caption != caption:
            toctrees.append(_Toctree(caption))
        title = _plain(title)
        toctrees[-1].lines.append(f"{title} <{target}>" if title else target)

    def write(self, page: ImportedPage, toctrees: list[_Toctree]) -> None:
        """Append toctrees to a page. They are hidden if it has text of its own."""
        is_empty = not re.sub(r"^#.*|\{:.*\}", "", page.body, flags=re.MULTILINE).strip()
        is_shown = is_empty or (
            flag_at(page.data, "has_children") and flag_at(page.data, "has_toc", True)
        )
        for toctree in toctrees:
            options = [":maxdepth: 1" if is_shown else ":hidden:"]
            if caption := _plain(toctree.caption).replace("'", "''"):
                options.append(f":caption: '{caption}'")
            page.append(format_fence("{toctree}", "\n".join([*options, "", *toctree.lines])))


def _is_in_sidebar(page: ImportedPage) -> bool:
    return not page.dest.startswith(f"{BLOG}/") and not page.is_draft


def _plain(title: str) -> str:
    return " ".join(re.sub(r"<[^<>]*>", "", title).split()).lstrip(":")
