"""Tell kinds of URL apart, and keep the relative ones right when HTML moves."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

if TYPE_CHECKING:
    from collections.abc import Callable

ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
"""Matches a URL that starts with a scheme or a host."""

_TAG = re.compile(r"""<[a-zA-Z](?:[^<>=]++|="[^"]*+"|=)*+>""")
_ATTRIBUTE = re.compile(r'(\s([\w:-]+)=")([^"]*)')
_URL_ATTRIBUTES = {"href", "src", "poster", "data", "cite", "action", "data-content_root"}
_SRCSET_URL = re.compile(r"([^\s,]\S*?)(?=,?(?:\s|$))([^,]*)")


def is_web_address(text: str) -> bool:
    """Whether it is an ``http`` or ``https`` URL with a host."""
    return bool(re.match(r"https?://[^\s/]", text, re.IGNORECASE))


def host_name(url: str) -> str:
    """The host as a reader would name it, or "" if the URL has none or is malformed."""
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def absolute(base: str, url: str) -> str:
    """Resolve a URL against a page's."""
    try:
        return urljoin(base, url.strip())
    except ValueError:  # A malformed host, so not a relative URL.
        return url


def map_urls(html: str, change: Callable[[str], str]) -> str:
    """Replace each URL in the tags of some HTML. ``change`` takes and gives them escaped."""

    def in_attribute(match: re.Match[str]) -> str:
        start, name, value = match.groups()
        if name == "srcset":
            return start + _SRCSET_URL.sub(lambda url: change(url[1]) + url[2], value)
        return start + change(value) if name in _URL_ATTRIBUTES else match[0]

    return _TAG.sub(lambda tag: _ATTRIBUTE.sub(in_attribute, tag[0]), html)


def rebase(html: str, base: str, *, keep: tuple[str, ...] = ()) -> str:
    """Resolve the URLs in some HTML against ``base``, except those that start with ``keep``."""
    return map_urls(html, lambda url: url if url.startswith(keep) else absolute(escape(base), url))
