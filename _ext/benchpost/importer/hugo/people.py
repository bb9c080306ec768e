"""The authors that a Hugo site describes in data files, or on pages of their own."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import metadata
from benchpost.importer.hugo import config
from benchpost.importer.model import first_text, list_at
from benchpost.importer.sources import files_in
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.hugo.permalinks import Content
    from benchpost.importer.model import Data, Site


def files(site: Site, folder: str) -> list[str]:
    """``data/authors.yaml``, and the files of one author each in ``data/authors``."""
    pattern = re.compile(rf"{re.escape(folder)}data/authors(?:/[^/]+)?\.(?:toml|ya?ml|json)")
    return [source for source in files_in(site, f"{folder}data/") if pattern.fullmatch(source)]


def authors(site: Site, folder: str, contents: list[Content]) -> Data:
    """The content of ``authors.yml``, for those whom a page names."""
    named = {str(key) for page in site.pages for key in list_at(page.fields, "authors")}
    found: Data = {}
    for one in (one for one in contents if one.language.is_default):
        top, _, key = one.path.partition("/")
        name = first_text(one.page.written, "name", "title")
        if top in ("author", "authors") and key in named and name:
            found[key] = {"name": name}
    for source in files(site, folder):
        try:
            data = config.load(site, source)
        except InputError as error:
            site.note_unreadable(source, error.problem)
            continue
        stem = posixpath.splitext(posixpath.basename(source))[0]
        listed = data if stem == "authors" and isinstance(data, dict) else {stem: data}
        by_key = {key.lower(): entry for key, entry in listed.items() if isinstance(entry, dict)}
        used = {key: by_key[key.lower()] for key in sorted(named) if key.lower() in by_key}
        found |= metadata.directory(site, source, used)
    return found
