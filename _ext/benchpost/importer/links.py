"""Rewrite the links and picture paths that moving a file would break, and only those."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpost.importer import withheld
from benchpost.importer.markup.code import CodeRanges
from benchpost.importer.model import BLOG, MEDIA, Asset, ImportedPage
from benchpost.importer.places import OWN_FILES, url_key
from benchpost.importer.repository import candidate_files
from benchpost.importer.sources import strip_underscores
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.importer.model import MenuItem, Profile, Site
    from benchpost.importer.repository import Repository

_TARGET = re.compile(
    r"""\]\(\s*+<?(?P<inline>(?:[^\s()<>]|\([^\s()]*+\)|[ ]++(?![)"'])){1,2000}+)"""
    r"""|^[ ]{0,3}\[(?!\^)[^\]\n]+\]:[ \t]*<?(?P<defined>[^\s<>]+)"""
    r"""|\s(?:href|src|poster|srcset)\s*=\s*(?P<quote>["'])(?P<attribute>[^<>\n]*?)(?P=quote)"""
    r"""|\s(?:href|src)=(?P<unquoted>[^\s"'<>]+)(?=[^<>\n]{0,500}>)""",
    re.MULTILINE | re.IGNORECASE,
)
_IN_RAW_TAG = re.compile(r"<(?:script|link|object|embed)\b[^<>]*$")


class Links:
    """Finds the new target of each link. Make it once all pages have their new paths."""

    def __init__(
        self,
        site: Site,
        profile: Profile,
        repository: Repository,
        picture_address: Callable[[ImportedPage, str], str | None],
    ) -> None:
        self.site = site
        self.profile = profile
        self.picture_address = picture_address
        self.repository = repository
        self.pages = {page.source: page for page in site.pages if page.source} | site.replaced
        self.pages_by_url = {url_key(u): page for page in reversed(site.pages) for u in page.urls}
        self.assets_by_url = {asset.url: asset for asset in site.assets.values() if asset.url}
        self.asset_places = {asset.dest for asset in site.assets.values()}

    def rewrite(self, page: ImportedPage, text: str) -> str:
        """Correct the links and picture paths in a page's text, outside code."""
        if page.is_rst:
            return text
        code = CodeRanges(text)

        def rewritten(match: re.Match[str]) -> str:
            group = _target_group(match)
            if match.start(group) in code:
                return match[0]
            target = self.target(page, match[group])
            tag = text[max(0, match.start() - 300) : match.start()]
            if re.match("/[^/]", target) and _IN_RAW_TAG.search(tag):
                # A build leaves it as it is, and the site may live under a prefix.
                target = "../" * page.dest.count("/") + target[1:]
            start, end = (edge - match.start() for edge in match.span(group))
            return match[0][:start] + target + match[0][end:]

        return _TARGET.sub(lambda m: m[0] if m["attribute"] == "" else rewritten(m), text)

    def targets_in(self, page: ImportedPage) -> list[str]:
        """The address of each link and picture in a page, as it is written."""
        return [match[_target_group(match)] for match in _TARGET.finditer(page.body)]

    def linked_pages(self, menu: list[MenuItem]) -> set[ImportedPage]:
        """The pages that a menu or a listed page links to. Call it before ``rewrite``."""
        by_dest = {f"/{page.dest}": page for page in self.site.pages}
        root = ImportedPage(self.profile.path)
        links = [(root, url) for item in menu for url in item.urls()]
        for page in self.site.pages:
            if page.is_published and not page.is_unlisted:
                links += ((page, target) for target in self.targets_in(page))
        found = (
            by_dest.get(unquote(url.partition("#")[0])) or self.page_for(page, url)
            for page, url in links
        )
        return set(filter(None, found))

    def target(self, page: ImportedPage, written: str) -> str:
        """What a link in ``page`` must say now."""
        address = re.split("[?#]", written, maxsplit=1)[0]
        if not address or "{" in address:
            return written
        new = self._address(page, unquote(address))
        if new is None:
            return written
        is_same = new == unquote(address) and " " not in address
        return written if is_same else quote(new, safe="/:@+,=~!$&%") + written[len(address) :]

    def page_for(self, page: ImportedPage, written: str) -> ImportedPage | None:
        """The page that a link in ``page`` leads to."""
        address = re.split("[?#]", written, maxsplit=1)[0]
        if (source := self.repository.source_at(address)) is not None:
            return next(filter(None, map(self.pages.get, candidate_files(source))), None)
        path = self._own_path(unquote(address))
        if not path:
            return None
        by_url = self.pages_by_url.get(url_key(self._url_from(page, path)))
        return by_url or next(filter(None, map(self.pages.get, self._sources(page, path))), None)

    def file_at(self, url: str) -> str | None:
        """The new place of a static file, or of a folder with an ``index.html``, by its address."""
        if asset := self.assets_by_url.get(url):
            return asset.dest
        index = self.assets_by_url.get(f"{url.rstrip('/')}/index.html")
        return posixpath.dirname(index.dest) if index else None

    def dest_of(self, source: str) -> str | None:
        """The new path of an old page or file."""
        found = self.pages.get(source) or self.site.assets.get(source)
        return found.dest if found else None

    def _own_path(self, address: str) -> str | None:
        """The address without the site's own origin and base, or None if it is elsewhere."""
        host = re.sub(r"^https?://(?:www\.)?", "", self.profile.origin)
        base = re.escape(self.profile.baseurl)
        own = rf"(?:https?:)?//(?:www\.)?{re.escape(host)}{base}(?=/|$)"
        if host and (origin := re.match(own, address, re.IGNORECASE)):
            return "/" + address[origin.end() :].lstrip("/")
        if ABSOLUTE.match(address):
            return None
        return re.sub(rf"^{base}(?:/+|$)", "/", address) if base else address

    def _url_from(self, page: ImportedPage, path: str) -> str:
        """What a browser made of a path on the old site; "?" if the page was not on it."""
        if path.startswith("/"):
            return path
        if not (page.collection and page.urls):
            return "?"
        return posixpath.normpath(posixpath.join(posixpath.dirname(page.urls[0]), path))

    def _sources(self, page: ImportedPage, path: str) -> Iterator[str]:
        """The files that a path may name, as GitHub or an editor resolves it."""
        if not path.startswith("/"):
            yield from candidate_files(posixpath.join(posixpath.dirname(page.source), path))
            if not self.profile.other_folders:
                return
        for root in (self.profile.folder, *self.profile.other_folders, ""):
            yield from candidate_files(root + path.lstrip("/"))

    def _address(self, page: ImportedPage, address: str) -> str | None:
        path = self._own_path(address)
        if path is None:
            return None
        if MEDIA.search(path) and (found := self.picture_address(page, address)):
            return found
        url = self._url_from(page, path)
        near = self.profile.links_to_sources and not path.startswith("/")
        if dest := (near and self.dest_of(next(self._sources(page, path)))) or self.file_at(url):
            return _path_to(page, path, dest)
        if url.endswith(".xml") and url_key(url) in self.pages_by_url:
            return f"/{BLOG}/atom.xml"  # Only the feed has such an address.
        if ABSOLUTE.match(address):
            return None  # The reader knows the site's own address.
        if target := self.pages_by_url.get(url_key(url)):
            return path if path.startswith("/") else _path_to(page, path, target.dest)
        for source in self._sources(page, path):
            if dest := self.dest_of(source):
                return _path_to(page, path, dest)
        return self._outside_the_site(page, path) or (path if path != address else None)

    def _outside_the_site(self, page: ImportedPage, path: str) -> str | None:
        """A file that was not imported: link to it on GitHub, or else bring it along."""
        sources = (s for s in list(self._sources(page, path))[::3] if self.site.holds(s))
        source = next(sources, None)
        if source is None or re.search(r"(?:^|/)\.", source):
            return None
        if not MEDIA.search(source) and self.repository.names:
            return unquote(self.repository.url_of(source))
        if page.collection and withheld.exclusion_of(self.site, source):
            return None  # The link was broken on the old site too.
        dest = strip_underscores(source.removeprefix(self.profile.folder))
        is_free = dest not in self.asset_places and dest.lower() not in OWN_FILES
        if not is_free or source.endswith(".md") or not (self.site.root / source).is_file():
            return None
        self.site.assets[source] = Asset(source, dest)
        self.asset_places.add(dest)
        return _path_to(page, path, dest)


def _target_group(match: re.Match[str]) -> str:
    """The name of the group of ``_TARGET`` that holds the address."""
    groups = match.groupdict().items()
    return next(name for name, text in groups if text is not None and name != "quote")


def _path_to(page: ImportedPage, path: str, dest: str) -> str:
    """``path`` if it still leads to ``dest``, or else a path of the same sort that does."""
    folder = "/" if path.startswith("/") else posixpath.dirname(f"/{page.dest}")
    joined = posixpath.join(folder, path).lstrip("/")
    if dest in candidate_files(joined):
        return path
    return f"/{dest}" if path.startswith("/") else posixpath.relpath(f"/{dest}", folder)
