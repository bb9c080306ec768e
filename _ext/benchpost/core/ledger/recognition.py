"""Recognise our files in an output folder that has no manifest.

The first release wrote none, and some ways of deploying a site drop hidden files.
"""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import cache
from benchpost.util.files import digest_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.builders import Builder

_BUILT_FOLDERS = (
    "_downloads/",
    "_images/",
    "_pdf/",
    "_search/",
    "_share/",
    "_sources/",
    "_static/",
)
_BUILT_FILES = (".buildinfo", "objects.inv", "searchindex.js")
_HEAD_BYTES = 200_000
_FEED_OR_REDIRECT = re.compile(
    rb'<\?xml [^\n]*\n<feed xmlns="[^"]*" xml:lang="[^"]*">\n  <id>urn:uuid:'
    rb'|{\n "version": "https://jsonfeed.org/version/1.1",.*?\n   "id": "urn:uuid:'
    rb"|<!doctype html>\n.*?</noscript>\n</head>\n<body>\n<p>[^<]*<a href=",
    re.DOTALL,
)


def is_sphinx_site(folder: Path) -> bool:
    """Whether Sphinx has written a website into this folder."""
    return any((folder / name).is_file() for name in _BUILT_FILES)


def is_built(outdir: Path, name: str) -> bool:
    """Whether a file is of a kind that Sphinx writes, and so may be written again."""
    is_by_name = name.startswith(_BUILT_FOLDERS) or name in _BUILT_FILES
    return is_by_name or _page_root(name) in _head(outdir / name)


def files_of_an_unlisted_site(builder: Builder) -> Iterator[str]:
    """The files that Benchpost must have written. Another site in a subfolder is left out."""
    outdir = Path(builder.outdir)
    with suppress(OSError, ValueError, KeyError, TypeError):  # The first release's own list.
        path = cache.folder(builder) / f"ledger-{builder.name}-{digest_of(str(builder.outdir))}"
        yield from map(str, json.loads(path.read_bytes())["files"])
        path.unlink()
    if not any(outdir.glob("_static/benchpost-*.css")) or not (outdir / "objects.inv").is_file():
        return
    built_at = (outdir / "objects.inv").stat().st_mtime
    for parent, folders, names in os.walk(outdir):
        folders[:] = [f for f in folders if f[0] != "." and not is_sphinx_site(Path(parent, f))]
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            name = path.relative_to(outdir).as_posix()
            if name.startswith(("_images/", "_static/")):
                is_ours = path.stat().st_mtime <= built_at  # A later one was put there by hand.
            elif name.endswith(".html.md"):  # A page's copy.
                is_ours = _is_ours(name, _head(path.with_suffix("")))
            else:
                is_ours = name.startswith(_BUILT_FOLDERS) or _is_ours(name, _head(path))
            if is_ours:
                yield name


def _is_ours(name: str, head: bytes) -> bool:
    is_page = _page_root(name) in head and b"_static/benchpost-" in head
    is_list_of_copies = name == "llms.txt" and b".html.md)" in head
    return is_page or is_list_of_copies or bool(_FEED_OR_REDIRECT.match(head))


def _page_root(name: str) -> bytes:
    return f'data-content_root="{"../" * name.count("/") or "./"}"'.encode()


def _head(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_HEAD_BYTES)
    return b""
