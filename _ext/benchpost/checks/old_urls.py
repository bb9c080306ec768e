"""Compare the addresses that an old site listed with the files of the new one."""

from __future__ import annotations

import html
import posixpath
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.checks.findings import Finding
from benchpost.core.settings import site_url
from benchpost.site.links.index import addresses
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from pathlib import Path

    from sphinx.application import Sphinx

MAX_MEGABYTES = 50  # The sitemap protocol's own limit.

# Not an XML parser, which would know no line numbers. Comments match so that they are skipped.
_LOCATION = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?!image:|video:)(?:\w+:)?loc>\s*(?:<!\[CDATA\[([^\]]*)|([^<]*))",
    re.DOTALL,
)
_ORIGIN = re.compile(r"(?:https?:)?//[^/]*", re.IGNORECASE)


@dataclass(frozen=True)
class OldUrl:
    """An address of the old site, and where it is listed."""

    url: str
    path: Path
    line: int


def read(path: Path) -> list[OldUrl]:
    """The addresses in a sitemap, sitemap index or list. Raises ``InputError`` if none."""
    text = files.read_text(path, MAX_MEGABYTES)
    found = list(_in_sitemap(text, path) if text.lstrip().startswith("<") else _in_list(text, path))
    if re.search(r"<(?:\w+:)?sitemapindex\b", text):
        parts = [_sitemap_beside(listed) for listed in found]
        found = [url for p in parts for url in _in_sitemap(files.read_text(p, MAX_MEGABYTES), p)]
    if not found:
        remedy = "give a sitemap, or a text file with one address on each line"
        raise InputError(Problem(Kind.REDIRECT, "the file lists no addresses", remedy, 1, path))
    return found


def _in_sitemap(text: str, path: Path) -> Iterator[OldUrl]:
    line, position = 1, 0
    for match in _LOCATION.finditer(text):
        line += text.count("\n", position, position := match.start())
        if url := (match[1] or html.unescape(match[2] or "")).strip():
            yield OldUrl(url, path, line)


def _in_list(text: str, path: Path) -> Iterator[OldUrl]:
    for line, url in enumerate(map(str.strip, text.split("\n")), 1):
        if url and not url.startswith("#"):
            yield OldUrl(url, path, line)


def _sitemap_beside(listed: OldUrl) -> Path:
    names = [name for name in _ORIGIN.sub("", listed.url, 1).split("/") if name != ".."]
    for start in range(len(names)):
        path = listed.path.parent.joinpath(*names[start:])
        if files.is_file(path) and path != listed.path:
            return path
    message = f"this is an index of sitemaps, and {listed.url} is not beside it"
    remedy = "download that, and pass it to --old-urls"
    raise InputError(Problem(Kind.REDIRECT, message, remedy, listed.line, listed.path))


def unserved(app: Sphinx, old_urls: Iterable[OldUrl]) -> Iterator[Finding]:
    """A finding for each address at which the built site has no file."""
    own = addresses(app.config)
    paths = (path for path in app.outdir.rglob("*") if path.is_file())
    built = {path.relative_to(app.outdir).as_posix() for path in paths}
    for old in old_urls:
        address = re.split("[?#]", old.url)[0]
        if own.external_url(address):
            continue
        path = own.site_path(address)
        remedy = "list it in a page's redirect_from, or in benchpost_redirects"
        if path is None and _ORIGIN.match(address) and site_url(app.config):
            remedy = (
                "it is not below html_baseurl; if the site has moved, set benchpost_former_urls"
            )
        else:
            rooted = unquote(_ORIGIN.sub("", address, 1)).lstrip("/")
            readings = [*own.without_prefix(rooted), rooted] if path is None else [path]
            if any(not built.isdisjoint(_files_at(reading)) for reading in readings):
                continue
        message = f"the site no longer serves {old.url}"
        yield Finding(old.path, old.line, Kind.REDIRECT.code, message, remedy)


def _files_at(path: str) -> list[str]:
    """The files that a static host may serve for a path."""
    index = posixpath.join(path, "index.html")
    return [index] if path.endswith("/") else [path, index, f"{path}.html"]
