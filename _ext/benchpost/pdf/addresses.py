"""Resolve links for a PDF: to a place in the same file, or to a URL."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urljoin, urlsplit

if TYPE_CHECKING:
    from collections.abc import Mapping

_UNSAFE_SCHEMES = frozenset({"javascript", "vbscript", "data", "file"})
_LONGEST_URL = 8000  # Typst refuses more.


@dataclass(frozen=True)
class InternalLink:
    """A place in the same PDF."""

    docname: str
    fragment: str


def is_remote(address: str) -> bool:
    """True for a URL that names a host."""
    return re.match(r"(?:[A-Za-z][\w+.-]*:)?//", address) is not None


def anchor_name(docname: str, fragment: str = "") -> str:
    """The Typst label for a page, or for an id on it."""
    return f"{docname}#{fragment}"


class Addresses:
    """Resolves the links of one PDF. ``pages`` maps its docnames to their paths on the site."""

    def __init__(self, pages: Mapping[str, str], site_url: str) -> None:
        self.pages = pages
        self.site_url = site_url
        self.unreachable = 0
        """The number of links to the website that were dropped for lack of ``html_baseurl``."""
        self._docnames = {unquote(uri): docname for docname, uri in pages.items()}

    def resolve(self, docname: str, href: str) -> InternalLink | str | None:
        """Where a link on the page ``docname`` leads, or None if it cannot be followed."""
        try:
            parts = urlsplit(href)
        except ValueError:
            return None
        if parts.scheme in _UNSAFE_SCHEMES:
            return None
        if parts.scheme or parts.netloc:
            return _url(href if parts.scheme else f"https:{href}")
        path = unquote(urljoin(f"/{self.pages[docname]}", parts.path)).removeprefix("/")
        if path in self._docnames:
            return InternalLink(self._docnames[path], unquote(parts.fragment))
        return self._on_site(urljoin(self.site_url + self.pages[docname], href))

    def of_file(self, path: str) -> str | None:
        """The address of a file, named from the site's root."""
        return self._on_site(self.site_url + quote(path))

    def _on_site(self, url: str) -> str | None:
        self.unreachable += not self.site_url
        return _url(url) if self.site_url else None


def _url(url: str) -> str | None:
    encoded = quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="replace")
    return encoded if len(encoded) <= _LONGEST_URL else None
