"""A folder of HTML as a static host serves it: its addresses, redirects, pages and menus."""

from __future__ import annotations

import html
import os
import posixpath
import re
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpost.diff import pages
from benchpost.diff.words import split_date, words
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.urls import ABSOLUTE, absolute

if TYPE_CHECKING:
    from collections.abc import Iterator

    from selectolax.lexbor import LexborNode

    from benchpost.diff.pages import Block, Link, Page

MAX_FILES = 200_000
MAX_PAGE_MEGABYTES = 20
HOME = "index.html"
XML_SUFFIXES = (".xml", ".rss", ".atom")

_MAX_REDIRECTS = 10
_MENU_SAMPLE = 24
_ORIGIN = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]*)", re.IGNORECASE)
_REFRESH = re.compile(r"http-equiv\s*=\s*[\"']?refresh")
_LISTED_URL = re.compile(r"<(?:loc|link|id)>\s*(https?://[^<\s]+)|<link href=\"(https?://[^\"]+)")
_MACHINERY = re.compile(
    r".*\.(?:css|m?js|map|woff2?|[ot]tf|eot|html\.md)|(?:_images|_search|_share|_sources)/.*"
    r"|(?:404|search|genindex)\.html|sitemap\.xml(?:\.gz)?|objects\.inv|llms\.txt|CNAME"
    r"|\.(?:benchpost-files|buildinfo|nojekyll)|.*search.?index.*\.json"
)


def is_page(name: str) -> bool:
    """Whether a file is HTML."""
    return name.lower().endswith((".html", ".htm"))


def is_machinery(name: str) -> bool:
    """Whether a file only serves the pages, so that no reader keeps its address."""
    return bool(_MACHINERY.fullmatch(name))


def address_of(name: str) -> str:
    """The path from the site's root at which a file is served."""
    return "/" + re.sub(r"(?:^|(?<=/))index\.html$", "", name)


class BuiltSite:
    """Files are named by their path from the folder. Raises ``InputError`` past a limit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = set(_list_files(folder))
        self.is_benchpost = (folder / ".benchpost-files").is_file()
        self.html_files = sorted(filter(is_page, self.files))
        if not self.html_files:
            remedy = "name the folder that the generator wrote, such as _site or public"
            raise InputError(Problem(Kind.SETTING, "the folder has no HTML", remedy, 1, folder))
        self._pages: dict[str, Page] = {}
        self._teasers: dict[str, dict[Block, str]] = {}
        self._targets: dict[tuple[str, str], str] = {}
        self._refreshes: dict[str, str] = {}

    def text(self, name: str) -> str:
        """A file's content. As in a browser, a byte that is not UTF-8 spoils only itself."""
        return files.decode(files.read_bytes(self.folder / name, MAX_PAGE_MEGABYTES))[0]

    # Addresses

    def file_at(self, path: str) -> str:
        """The file that is served for a path from the root, or ""."""
        path = path.lstrip("/")
        index = posixpath.join(path, HOME)
        names = [index] if path.endswith("/") else [path, f"{path}.html", index]
        return next((name for name in names if name in self.files), "")

    @cached_property
    def root_url(self) -> str:
        """The address at which the site says it lives, or only its path, with a closing slash."""
        declared, used = [], []
        for name in self._sample:
            tree = pages.parse(self.text(name))
            declared += pages.attributes(tree, "link[rel=canonical], link[type$='+xml']", "href")
            declared += pages.attributes(tree, "meta[property='og:url']", "content")
            used += pages.attributes(tree, "link[rel=stylesheet]", "href")
        for name in sorted(self.files):
            if name.endswith(XML_SUFFIXES) and "/" not in name:
                found = _LISTED_URL.findall(self.text(name))[:_MENU_SAMPLE]
                declared += (html.unescape("".join(groups)) for groups in found)
        for urls in (filter(_ORIGIN.match, declared), (u for u in used if re.match("/[^/]", u))):
            if roots := Counter(filter(None, map(self._root_in, urls))):
                return roots.most_common(1)[0][0]
        return "/"

    def _root_in(self, url: str) -> str:
        """What is left of a URL without the path of one of the site's files."""
        url = re.split("[?#]", url)[0]
        start = origin.end() if (origin := _ORIGIN.match(url)) else 0
        ends = (start + slash.end() for slash in re.finditer("/(?=.)", url[start:]))
        return next((url[:end] for end in ends if self.file_at(unquote(url[end:]))), "")

    def path_of(self, page: str, url: str) -> str | None:
        """The path from the root that a URL on a page names, or None if it is on another site."""
        own, root = _split_origin(self.root_url)
        host, path = _split_origin(re.split("[?#]", url)[0])
        if host and host == own:
            path = path or "/"
        elif host or ABSOLUTE.match(path):
            return None
        path = absolute(f"http://site{root}{quote(page)}", path).removeprefix("http://site")
        return unquote(path[len(root) :]) if f"{path}/".startswith(root) else None

    def target_of(self, page: str, url: str) -> str:
        """The file or outside URL at which a link ends, or "" if the link is dead."""
        if url[:1] in "#?":
            return page
        key = posixpath.dirname(page), url
        if key not in self._targets:
            path = self.path_of(page, url)
            self._targets[key] = self._outside(url) if path is None else self.follow(path)
        return self._targets[key]

    def _outside(self, url: str) -> str:
        return url if ABSOLUTE.match(url) else absolute(self.root_url, url)

    def follow(self, path: str) -> str:
        """The file or outside URL at which a path ends after any redirects, or ""."""
        name = self.file_at(path)
        for _ in range(_MAX_REDIRECTS):
            if not (url := self.refresh_of(name)):
                return name
            if (onward := self.path_of(name, url)) is None:
                return self._outside(url)
            name = self.file_at(onward)
        return ""

    def refresh_of(self, name: str) -> str:
        """The URL to which a file sends its reader, or ""."""
        if name not in self._refreshes:
            contents = []
            if is_page(name) and _REFRESH.search((text := self.text(name)).lower()):
                contents = pages.attributes(pages.parse(text), "[http-equiv=refresh i]", "content")
            url = re.search(r"[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", "".join(contents[:1]), re.I)
            self._refreshes[name] = url[1].strip() if url else ""
        return self._refreshes[name]

    # Pages

    @cached_property
    def page_names(self) -> list[str]:
        """The HTML files that are no redirects."""
        return [name for name in self.html_files if not self.refresh_of(name)]

    def page(self, name: str) -> Page:
        """One of ``page_names``, with its article found."""
        if not self.is_benchpost:
            return self._themed_pages[name]
        if name not in self._pages:  # Its main element is exactly its article.
            self._pages[name] = pages.read_page(pages.parse(self.text(name)))
        return self._pages[name]

    @cached_property
    def _themed_pages(self) -> dict[str, Page]:
        """All pages at once, since the theme is what most of them have in common."""
        read = {name: pages.read_page(pages.parse(self.text(name))) for name in self.page_names}
        # A site may have several templates, so a block is counted among the pages with its place.
        blocks = Counter(one for page in read.values() for one in {b.identity for b in page.blocks})
        places = Counter(one for page in read.values() for one in {b.place for b in page.blocks})
        theme = {block for block, count in blocks.items() if count > max(1, places[block[0]] / 2)}
        for page in read.values():
            page.separate_article(theme)
        # On an empty page, the theme's title and links would pass for the article.
        inside = Counter(one for page in read.values() for one in {b.place for b in page.article})
        for page in read.values():
            if all(2 * inside[block.place] < places[block.place] for block in page.article):
                page.margin += (block for block in page.article if block.identity not in theme)
                page.article = []
        return read

    def teasers(self, name: str) -> dict[Block, str]:
        """If a page mostly lists others, each block that repeats one of them, with that page."""
        if name not in self._teasers:
            self._teasers[name] = self._find_teasers(name)
        return self._teasers[name]

    def _find_teasers(self, name: str) -> dict[Block, str]:
        blocks, found = self.page(name).blocks, {}
        linked = [[*self._linked_pages(name, block.links)][:1] for block in blocks]
        previous: list[str] = []
        for index, block in enumerate(blocks):
            said = words(split_date(block.text)[1])
            following = linked[index + 1] if index + 1 < len(blocks) else []
            for other in [*linked[index], *previous, *following]:
                is_link = other in linked[index] and not any(map(str.isalpha, block.prose))
                if is_link or self.page(other).says(said):
                    found[block] = other
                    previous = [other]
                    break
        if 2 * sum(len(b.text) for b in found) <= sum(len(block.text) for block in blocks):
            return {}
        # What is left between the entries, and is dated or said again, labels them.
        repeats, entry = Counter(block.text for block in blocks), ""
        for block in blocks:
            entry = found.get(block, entry) or next(iter(found.values()))
            if repeats[block.text] > 1 or split_date(block.text)[0]:
                found.setdefault(block, entry)
        return found

    def _linked_pages(self, name: str, links: list[Link]) -> Iterator[str]:
        targets = (self.target_of(name, link.url) for link in links)
        return (one for one in targets if one != name and one in self.files and is_page(one))

    # Menus

    @cached_property
    def _sample(self) -> list[str]:
        """The home page, and others from all over the site."""
        step = len(self.page_names) // _MENU_SAMPLE + 1
        return sorted({*self.page_names[::step], *({HOME} & {*self.page_names})})

    @cached_property
    def menus(self) -> list[dict[str, str]]:
        """The lists of links that several pages share, the longest first, as pages and labels."""
        counts = Counter(menu for name in self._sample for menu in set(self._link_lists(name)))
        shared = sorted((menu for menu in counts if counts[menu] > 1), key=lambda m: (-len(m), m))
        return [dict(menu) for menu in shared]

    def is_in_menu(self, name: str) -> bool:
        """Whether a menu has a page. That of a small section may be on none of the sampled ones."""
        if any(name in menu for menu in self.menus):
            return True
        return any(name in dict(links) and len(links) > 1 for links in self._link_lists(name))

    def _link_lists(
        self, name: str, *, is_framed: bool = False
    ) -> Iterator[tuple[tuple[str, str], ...]]:
        tree = pages.parse(self.text(name))
        in_article = {
            node.mem_id for node in tree.css("article a, [role=main] a, p a, main iframe")
        }
        lists: dict[int, dict[str, str]] = {}
        for node in tree.css("a[href]"):
            url = node.attributes.get("href") or ""  # The selector also finds SVG's xlink:href.
            if node.mem_id in in_article or url.partition("#")[2] or not node.text().strip():
                continue
            target = self.target_of(name, url)
            if target != HOME and target in self.files and is_page(target):
                label = " ".join(node.text().split())
                lists.setdefault(_list_around(node).mem_id, {}).setdefault(target, label)
        yield from (tuple(found.items()) for found in lists.values())
        for node in () if is_framed else tree.css("nav iframe[src]"):
            if (framed := self.target_of(name, node.attributes.get("src") or "")) in self.files:
                yield from self._link_lists(framed, is_framed=True)


def _list_around(link: LexborNode) -> LexborNode:
    """The parent of the outermost list around a link, or else the link's own parent."""
    found, node = link.parent or link, link
    while node.parent:
        found = node.parent if node.tag in ("ul", "ol") else found
        node = node.parent
    return found


def _split_origin(url: str) -> tuple[str, str]:
    """A URL's host, or "", and the rest."""
    origin = _ORIGIN.match(url)
    return (origin[1].lower(), url[origin.end() :]) if origin else ("", url)


def _list_files(folder: Path) -> Iterator[str]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = (name for name in folders if name not in (".git", ".doctrees"))
        if (count := count + len(names)) > MAX_FILES:
            message = f"the folder has more than {MAX_FILES:,} files"
            remedy = "name the folder that holds only the built site"
            raise InputError(Problem(Kind.SETTING, message, remedy, 1, folder))
        prefix = Path(parent).relative_to(folder).as_posix()
        for name in names:
            if os.path.isfile(f"{parent}/{name}"):  # noqa: PTH113
                yield f"{prefix}/{name}".removeprefix("./")
