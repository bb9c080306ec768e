"""Give each page and file a path of its own in the new site, and each old address one owner."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.model import BLOG, BLOG_FRONT, HOME

if TYPE_CHECKING:
    from benchpost.importer.model import ImportedPage, Site

OWN_FILES = frozenset(
    {"conf.py", "makefile", "requirements.txt", "news.yml", "authors.yml", "import-report.txt"}
    | {"check-baseline.json", "index.html", "search.html", "genindex.html", "sitemap.xml"}
)
"""What the new site has or builds at its top, in lower case."""

SPHINX_PAGES = ("search", "genindex")


def url_key(url: str) -> str:
    """One spelling for the addresses that GitHub Pages answers with the same page."""
    return re.sub(r"(?:(?:^|/)index)?(?:\.html?)?$", "", url).strip("/")


def assign_paths(site: Site) -> None:
    """Make the new paths valid and distinct."""
    folders = {posixpath.dirname(page.dest) for page in site.pages} - {"", BLOG}
    for page in site.pages:
        page.dest = _preferred_path(page, folders)
    # No page may stand where another's old address must answer.
    owners = {url_key(url).lower(): page for page in reversed(site.pages) for url in page.urls}
    taken = set(SPHINX_PAGES)
    for page in sorted(site.pages, key=lambda page: (not page.urls, page.urls != ["/"])):
        stem = page.docname
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        for name in names:
            owner = owners.get(url_key(name).lower(), page)
            if name.lower() not in taken and (owner is page or not page.collection):
                break
        taken.add(name.lower())
        page.dest = name + (".rst" if page.is_rst else ".md")
    _drop_clashing_assets(site)


def _preferred_path(page: ImportedPage, folders: set[str]) -> str:
    key = url_key(page.urls[0]) if page.urls else None
    if page.is_rst or page.dest == BLOG_FRONT:
        return page.dest
    if key == "" and page.collection != "posts":
        return HOME
    listed = text_at(page.data, "collection") if page.collection == "pages" else ""
    for folder in (key, listed):
        if folder in folders and not page.is_post:
            return f"{folder}/{HOME}"
    # These would mean something else in a toctree, or cannot be in a file name.
    return re.sub(r'[<>:"\\|?*#\x00-\x1f]', "-", page.dest)


def _drop_clashing_assets(site: Site) -> None:
    taken = {page.dest for page in site.pages}
    for source, asset in list(site.assets.items()):
        if asset.dest.lower() in OWN_FILES or asset.dest in taken:
            del site.assets[source]
            site.note(source, "left_out", "the new site has a file of its own by this name")
        elif asset.url and not asset.stays_with_page and asset.url != f"/{asset.dest}":
            site.assets[source] = replace(asset, dest=asset.url[1:])
        taken.add(asset.dest)


def drop_clashing_urls(site: Site) -> None:
    """Leave each old address to one page, preferring a real address to an alias."""
    owners = {url_key(page.docname): page for page in site.pages}
    shown = [page for page in site.pages if not page.is_draft]
    for page, url in [(page, page.urls[0]) for page in shown if page.urls]:
        owners.setdefault(url_key(url), page)
    for page in shown:
        site.redirects |= {url: "search" for url in page.urls if url == "/search/"}
        page.urls = [url for url in page.urls if url_key(url) not in SPHINX_PAGES]
        for url in list(page.urls):
            owner = owners.setdefault(url_key(url), page)
            if owner is not page:
                page.urls.remove(url)
                text = f"the old address {url} leads to {owner.dest}, which also had it"
                site.note(page.source or page.dest, "redirect", text)
        if page.is_rst and page.urls:  # Its field holds one path.
            site.redirects |= dict.fromkeys(page.urls[1:], page.docname)
            del page.urls[1:]
    site.redirects = {
        url: name
        for url, name in site.redirects.items()
        if url_key(url) not in owners or owners[url_key(url)].docname == name
    }
