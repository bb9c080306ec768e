"""Hugo's view of a site's files, in which any folder may be mounted anywhere."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import withheld
from benchpost.importer.data import list_at, mapping_at, text_at
from benchpost.importer.patterns import compile_regexes, matches_glob
from benchpost.importer.sources import files_in, find_line, folder_at

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import Site


class Mounts:
    """Lists the files that the ``module.mounts`` and ``ignoreFiles`` settings let Hugo see."""

    def __init__(self, site: Site, folder: str, settings: Data, sources: list[str]) -> None:
        self.site = site
        self.folder = folder
        self.sources = sources
        self.module = mapping_at(settings, "module")
        self.ignored = compile_regexes(list_at(settings, "ignorefiles"))
        self.mounted: set[str] = set()
        self.filtered: set[str] = set()

    def at(self, component: str) -> list[Data]:
        """The mounts for ``content`` or ``static``. Any of them replaces the usual folder."""
        return _mounts_at(self.module, component)

    def files(self, mount: Data) -> Iterator[tuple[str, str]]:
        """The source of each file, and its path below the component's folder."""
        top = posixpath.normpath(posixpath.join(self.folder, text_at(mount, "source")))
        inner = _target(mount).partition("/")[2]
        if not self.site.holds(top):
            is_theme = "node_modules/" in top and _target(mount).startswith("static")
            if mount in list_at(self.module, "mounts") and not is_theme:
                text = f"the mounted {top} is not in the folder; copy it in and import again"
                self.report(text_at(mount, "source"), text)
        elif (self.site.root / top).is_file():
            self.mounted.add(top)
            yield top, inner if "." in inner else posixpath.join(inner, posixpath.basename(top))
        else:
            for source in files_in(self.site, folder_at(top)):
                path = source.removeprefix(folder_at(top))
                if not _is_included(mount, path):
                    self.filtered.add(source)
                elif any(pattern.search(f"/{source}") for pattern in self.ignored):
                    withheld.exclude(self.site, source, "ignoreFiles names it")
                else:
                    self.mounted.add(source)
                    yield source, posixpath.join(inner, path)

    def exclude_filtered(self) -> None:
        """Exclude the files that one mount filtered out and no other took."""
        for source in self.filtered - self.mounted:
            withheld.exclude(self.site, source, "the patterns of its mount leave it out")

    def note_imports(self) -> None:
        """Report the pages and files that came from other repositories."""
        for module in (one for one in list_at(self.module, "imports") if isinstance(one, dict)):
            if _mounts_at(module, "content"):
                path = text_at(module, "path")
                self.report(path, f"the pages of the module {path} are not here; copy them in")

    def report(self, word: str, text: str) -> None:
        """Add a line to the report, at the mount that holds a word."""
        source, line = find_line(self.site, self.sources, word, after="mounts")
        self.site.note(source, "left_out", text, line)


def language_of(mount: Data) -> str:
    """The code of the language whose content it holds, or ""."""
    matrix = mapping_at(mapping_at(mount, "sites"), "matrix")
    return str(next(iter([*list_at(mount, "lang"), *list_at(matrix, "languages")]), "")).lower()


def _target(mount: object) -> str:
    return posixpath.normpath(text_at(mount, "target")).strip("/")


def _mounts_at(module: Data, component: str) -> list[Data]:
    mounts = list_at(module, "mounts")
    return [one for one in mounts if _target(one).partition("/")[0] == component]


def _is_included(mount: Data, path: str) -> bool:
    def matches(patterns: list[str]) -> bool:
        places = [path, *(path[: slash.start()] for slash in re.finditer("/", path))]
        rooted = (one if one.startswith("**") else f"/{one.lstrip('/')}" for one in patterns)
        return any(
            matches_glob(f"/{place}".lower(), one.lower()) for one in rooted for place in places
        )

    both = [str(pattern) for pattern in list_at(mount, "files")]
    wanted = [*map(str, list_at(mount, "includefiles")), *(p for p in both if p[:2] != "! ")]
    unwanted = [*map(str, list_at(mount, "excludefiles")), *(p[2:] for p in both if p[:2] == "! ")]
    return (not wanted or matches(wanted)) and not matches(unwanted)
