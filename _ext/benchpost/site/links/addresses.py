"""Recognise absolute URLs that mean this site or its sources."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin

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
