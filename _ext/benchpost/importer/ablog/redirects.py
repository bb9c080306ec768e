"""Keep the old addresses that sphinx-reredirects and sphinxext-rediraffe served."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer.model import mapping_at, text_at
from benchpost.importer.sources import place_of
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.ablog.reader import Reader
    from benchpost.importer.model import Site

_SUFFIX = re.compile(r"\.(?:html|md|rst|ipynb)(?:#.*)?$|#.*")
_PATH = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


def keep(site: Site, reader: Reader, settings_file: str) -> None:
    """Give each old address to its page, or report it."""
    pages = {reader.docname(page): page for page in site.pages}
    rules = list(_rules(site, reader, settings_file))
    moved = {_SUFFIX.sub("", old): new for _, old, new in rules}
    for source, old, written in rules:
        new, seen = written, set()
        while (name := _SUFFIX.sub("", new)) in moved and name not in pages and name not in seen:
            seen.add(name)  # A page may have moved several times.
            new = moved[name]
        names = (posixpath.join(folder, name) for folder in (posixpath.dirname(old), ""))
        found = (pages.get(posixpath.normpath(one).strip("/")) for one in names)
        address = reader.address(_SUFFIX.sub("", old))
        if page := next(filter(None, found), None):
            page.urls.append(address)
        elif is_web_address(new):
            site.redirects[address] = new
        else:
            text = f"{old} leads to {written}, which is no page; use redirect_from"
            site.note(source, "redirect", text, place_of(site, [source], old)[1])


def _rules(site: Site, reader: Reader, settings_file: str) -> Iterator[tuple[str, str, str]]:
    """The file that holds each rule, and its old and new name."""
    for key in ("redirects", "rediraffe_redirects"):
        for old, new in mapping_at(reader.values, key).items():
            yield settings_file, old, str(new)
    if not (name := text_at(reader.values, "rediraffe_redirects")):
        return
    source = posixpath.normpath(reader.folder + name)
    if (text := site.read_text(source)) is None:
        _, line = place_of(site, [settings_file], "rediraffe_redirects")
        fault = f"{name} cannot be read, so its addresses are lost; restore it and import again"
        site.note(settings_file, "redirect", fault, line)
    for number, rule in enumerate((text or "").split("\n"), 1):
        paths = [] if rule.lstrip().startswith("#") else ["".join(x) for x in _PATH.findall(rule)]
        if len(paths) == 2:
            yield source, paths[0], paths[1]
        elif paths:
            site.note(source, "redirect", "this is not two paths; use redirect_from", number)
