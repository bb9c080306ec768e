"""Find where the old site was served, and which other projects shared its host."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer.listings import published_posts
from benchpost.importer.sources import find_line

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Profile, Site

_LOCAL = re.compile(r"//(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b")
_TOP_FOLDER = re.compile(
    r"(?:https?://(?P<host>[^/]+))?/(?P<name>[\w-][\w.-]*(?=/)|[\w-]+(?=[?#]|$))"
)
_TAKEN = (
    "is taken for another project on the same host, so links to it are not checked; "
    "if it is none, remove it from benchpost_external_urls in conf.py"
)
_ASKED = "is no part of the site; if it is another project, list it in benchpost_external_urls"


@dataclass(frozen=True)
class Addresses:
    """Each is a URL with a closing slash."""

    own: str
    """The one that the site declares, or ""."""
    former: list[str]
    siblings: list[str]


def find_addresses(site: Site, links: Links) -> Addresses:
    """Find the addresses, and report what is a guess. Call it before links are rewritten."""
    profile = links.profile
    declared = [url for url in _declared(site, profile) if not _LOCAL.search(url)]
    on_github = [*map(_on_github_pages, links.repository.names)] if profile.path else []
    posts = published_posts(site)
    had_feed = any(url.endswith(".xml") for page in site.pages for url in page.urls)
    if not declared and (on_github or had_feed):
        remedy = "set html_baseurl in conf.py"
        if on_github:
            remedy = f'if it is on GitHub Pages, add html_baseurl = "{on_github[0]}" to conf.py'
        if profile.path and not all("feed_id" in post.fields for post in posts):
            remedy += ", or, to keep the ids in the feeds too, write it here and import again"
        text = f"the site names no address, and feeds and the sitemap need one; {remedy}"
        site.note(profile.path or ".", "setting", text)
    own = next(iter(declared), "")
    known = list(dict.fromkeys([*declared, *on_github]))
    former = [url for url in known if url != own]
    return Addresses(own, former, sorted(set(_siblings(site, links, known))))


def _declared(site: Site, profile: Profile) -> list[str]:
    found = [f"{profile.origin}{profile.baseurl}/"] if profile.origin else []
    domain = (site.read_text(f"{profile.folder}CNAME") or "").strip()
    if re.fullmatch(r"[\w.-]+", domain):
        # GitHub Pages serves the site there, whatever `url` says.
        host = profile.origin.partition("//")[2]
        is_declared = host.removeprefix("www.") == domain.removeprefix("www.")
        found.insert(len(found) if is_declared else 0, f"https://{domain}/")
    return found


def _on_github_pages(repository: str) -> str:
    owner, project = repository.split("/")
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" + ("" if project.lower() == host else f"{project}/")


def _siblings(site: Site, links: Links, known: list[str]) -> Iterator[str]:
    """The other projects that pages link to, where the host is known to be shared.

    On a site's own domain, such a link may as well be dead, so the report only asks.
    """
    profile = links.profile
    roots = {url.split("/")[2] for url in known if url.count("/") == 3}
    for page, written, top in _links_to_other_folders(site, links):
        if top["host"] in roots:
            url, is_shared = f"{top[0]}/", top["host"].endswith((".github.io", ".gitlab.io"))
        elif not top["host"] and profile.origin and profile.baseurl:  # It leaves the site's prefix.
            url, is_shared = f"{profile.origin}{top[0]}/", True
        else:
            continue
        source, line = find_line(site, [page.source or profile.path], written)
        site.tally(source, "setting", _TAKEN if is_shared else _ASKED, line, subject=url)
        if is_shared:
            yield url


def _links_to_other_folders(
    site: Site, links: Links
) -> Iterator[tuple[ImportedPage, str, re.Match[str]]]:
    """Each link into a top folder in which the site had nothing, with its page and that folder."""
    paths = [*site.redirects, links.profile.baseurl]
    paths += (path for page in site.pages for path in (page.docname, *page.urls))
    paths += (path for asset in site.assets.values() for path in (asset.dest, asset.url))
    taken = {path.lstrip("/").partition("/")[0].lower() for path in paths}
    taken |= {"search", "genindex", "_static", "_images"}  # The build makes these.
    for page in (page for page in site.pages if page.is_published):
        for written in links.targets_in(page):
            top = _TOP_FOLDER.match(written)
            if not top or unquote(top["name"]).lower() in taken:
                continue
            if not links.page_for(page, written) and links.target(page, written) == written:
                yield page, written, top
