"""What an address says by its text alone: whether it means this site, or is mistyped."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

_URL = re.compile(r"(?:https?:)?//(?:www\.)?([^/?#]+)([^?#]*)", re.IGNORECASE)
_GITHUB_VIEW = re.compile(r"^(/[^/]+/[^/]+)/(?:blob|tree|raw)/(?:refs/heads/)?")
_GITHUB_RAW = re.compile(r"^(/[^/]+/[^/]+)/(?:refs/heads/)?")


def _key(url: str) -> str:
    """One spelling for URLs that lead to the same place, or "" for what is no web address."""
    match = _URL.match(url)
    if not match:
        return ""
    host, path = match[1].lower(), unquote(match[2])
    if host in {"github.com", "raw.githubusercontent.com"}:
        pattern = _GITHUB_VIEW if host == "github.com" else _GITHUB_RAW
        host, path = "github.com", pattern.sub(lambda m: f"{m[1].lower()}/tree/", path)
    return host + path


def _below(key: str, prefix: str) -> str | None:
    return key[len(prefix) + 1 :] if f"{key}/".startswith(f"{prefix}/") else None


@dataclass(frozen=True)
class Addresses:
    """Prefixes are kept longest first, so that the most specific one wins."""

    sites: tuple[str, ...]
    folders: tuple[tuple[str, str], ...]
    external: tuple[str, ...] = ()
    """The URLs, as written, below which the site's host serves something else."""

    @classmethod
    def of(
        cls,
        site_urls: Iterable[str],
        repository_urls: Mapping[str, object],
        external_urls: Iterable[str] = (),
    ) -> Addresses:
        sites = {_key(url).rstrip("/") for url in site_urls} - {""}
        folders = {_key(url).rstrip("/"): str(folder) for url, folder in repository_urls.items()}
        folders.pop("", None)
        return cls(
            tuple(sorted(sites, reverse=True)),
            tuple(sorted(folders.items(), reverse=True)),
            tuple(filter(_key, external_urls)),
        )

    def site_path(self, url: str) -> str | None:
        """The path from the site's root, if the URL is on the site."""
        key = _key(url)
        path = next((path for site in self.sites if (path := _below(key, site)) is not None), None)
        return None if path is None or self.external_url(url) else path

    def external_url(self, href: str) -> str | None:
        """The full URL, if an absolute or root-relative link leads to something else's pages."""
        for prefix in self.external:
            with suppress(ValueError):  # It is no URL at all.
                url = urljoin(prefix, href)
                if _below(_key(url), _key(prefix).rstrip("/")) is not None:
                    return url
        return None

    def source_path(self, url: str) -> str | None:
        """The path from the source folder, if the URL shows it in the repository."""
        key = _key(url)
        for prefix, folder in self.folders:
            if (path := _below(key, prefix)) is not None:
                return posixpath.join(folder.strip("/"), path)
        return None

    def knows(self, url: str) -> bool:
        return self.site_path(url) is not None or self.source_path(url) is not None

    def without_prefix(self, path: str) -> list[str]:
        """Readings of a root-relative path that starts with the site's own, like ``/project/``."""
        prefixes = (site.partition("/")[2] for site in self.sites)
        found = (_below(path.lstrip("/"), prefix) for prefix in prefixes if prefix)
        return [rest for rest in found if rest is not None]


_WRAPPED = re.compile(r"""[(\[<"'“]+(https?://.*?)[)\]>"'”]*""")
_SCRIPT = re.compile(r"(?:javascript|vbscript):", re.IGNORECASE)
_BROKEN_SCHEME = re.compile(
    r"https?:(?!//[^/\s])|https?://https?:?/|(?:ht+ps?|ttps?|hhttps?|htt|htpps?)(?<!http)(?<!https):",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"todo|tbd|tba|fixme|link|url|here|x{2,}|\.{3}|…|<.*>", re.IGNORECASE)
_HOST = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|ai|dev|edu|co))(?:/|$)|https?//")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def mistake_in(href: str) -> Problem | None:
    """What is wrong with a link whatever the site holds."""
    if not href.strip():
        return Problem(Kind.LINK_SYNTAX, "the link is empty", "give it an address or remove it")
    if wrapped := _WRAPPED.fullmatch(href):
        message = f'the link "{href}" has brackets or quotes around its address'
        return Problem(Kind.LINK_SYNTAX, message, f"write [text]({wrapped[1]})")
    if _SCRIPT.match(re.sub(r"[\x00-\x20]", "", href)):
        return Problem(Kind.LINK_SYNTAX, "the link runs a script", "link to a page instead")
    if _BROKEN_SCHEME.match(href):
        message = f'the link "{href}" is not a whole web address'
        return Problem(Kind.LINK_SYNTAX, message, "write it as https://host/path")
    return None


def likely_slip_in(href: str) -> Problem | None:
    """What probably went wrong with a link that leads to no page or file."""
    if _PLACEHOLDER.fullmatch(href):
        message = f'the link "{href}" is a placeholder'
        return Problem(Kind.LINK_SYNTAX, message, "give it its real address")
    for pattern, scheme in ((_EMAIL, "mailto:"), (_HOST, "https://")):
        if pattern.match(href):
            message = f'the link "{href}" is read as a file name'
            return Problem(Kind.LINK_SYNTAX, message, f'start it with "{scheme}"')
    return None
