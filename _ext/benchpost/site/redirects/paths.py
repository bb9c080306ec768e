"""Read ``redirect_from`` values, and find the files that answer at those paths."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.yamltree import Items, Scalar

if TYPE_CHECKING:
    from benchpost.util.yamltree import Value

MAX_PATH_BYTES = 512
MAX_NAME_BYTES = 200

_REMEDY = 'write the path from the root of the site, such as "/2020/09/08/name.html"'
_HAS_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_UNUSABLE = re.compile(r"[\\\x00-\x1f\x7f]")


@dataclass(frozen=True)
class OldPath:
    """A URL path from the root of the site, with its leading slash and no percent escapes."""

    path: str
    line: int

    @property
    def files(self) -> tuple[str, ...]:
        """What to write, from the output folder, for any host to answer at this path."""
        name = self.path[1:]
        if not name or name.endswith("/"):
            return (f"{name}index.html",)
        if name.lower().endswith((".html", ".htm")):
            return (name,)
        # Jekyll wrote the second for GitHub Pages to serve; other hosts look only for the first.
        return (f"{name}/index.html", f"{name}.html")


def read_paths(
    value: Value, site_url: str, key: str = "redirect_from"
) -> tuple[list[OldPath], list[Problem]]:
    """The usable paths of a ``redirect_from`` value, and what is wrong with the others."""
    paths, problems = [], []
    for item in value if isinstance(value, Items) else [value]:
        if not isinstance(item, Scalar):
            message = "redirect_from takes a path or a list of paths"
            problems.append(Problem(Kind.REDIRECT, message, _REMEDY, item.line))
        elif item.strip():
            try:
                paths.append(OldPath(_normalise(item, site_url, key), item.line))
            except InputError as error:
                problems.append(error.problem)
    return paths, problems


def _normalise(written: Scalar, site_url: str, key: str) -> str:
    def refuse(fault: str, remedy: str = _REMEDY) -> InputError:
        message = f"{key} {written[:80]!r} {fault}"
        return InputError(Problem(Kind.REDIRECT, message, remedy, written.line))

    url = written.strip()
    if site_url and url.startswith(site_url):
        url = "/" + url.removeprefix(site_url).lstrip("/")
    if _HAS_ORIGIN.match(url):
        raise refuse("is not on this site")
    if "?" in url or "#" in url:
        raise refuse("has a query or fragment", "remove that part; the redirect passes both on")
    path = unquote(url)
    names = [name for name in path.split("/") if name not in ("", ".")]
    if ".." in names:
        raise refuse("may lead outside the site")
    if _UNUSABLE.search(path):
        raise refuse("holds a backslash or a control character")
    if len(path.encode()) > MAX_PATH_BYTES or any(len(n.encode()) > MAX_NAME_BYTES for n in names):
        limits = f"{MAX_PATH_BYTES} bytes, and each name in it within {MAX_NAME_BYTES}"
        raise refuse("is too long", f"keep it within {limits}")
    return "/" + "/".join([*names, ""] if path.endswith("/") else names)
