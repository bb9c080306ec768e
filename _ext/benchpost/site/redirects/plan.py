"""Decide which redirect gets which output file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.site.redirects.paths import read_paths
from benchpost.util.problems import Kind, Problem
from benchpost.util.yamltree import Scalar

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from pathlib import Path

    from benchpost.site.redirects.paths import OldPath

SETTING = "benchpost_redirects"

_SPHINX_FOLDERS = frozenset(
    {"_static", "_images", "_search", "_sources", "_downloads", ".doctrees"}
)


@dataclass(frozen=True)
class Redirect:
    old: OldPath
    docname: str
    source: Path
    is_to_listing: bool = False

    @property
    def is_feed(self) -> bool:
        return self.is_to_listing and self.old.path.endswith((".xml", ".atom", ".rss", ".json"))

    @property
    def files(self) -> tuple[str, ...]:
        return (self.old.path[1:],) if self.is_feed else self.old.files

    def problem(self, fault: str, remedy: str) -> Problem:
        key = SETTING if self.source.suffix == ".py" else "redirect_from"
        message = f'{key} "{self.old.path}" {fault}'
        return Problem(Kind.REDIRECT, message, remedy, self.old.line, self.source)


def assign_files(
    redirects: Iterable[Redirect], site_files: Mapping[str, str]
) -> tuple[dict[str, Redirect], list[Problem]]:
    """The redirect to write in each file, and the clashes.

    ``site_files`` has the site's other files, each with the name of the page or file it holds.
    """
    assigned: dict[str, Redirect] = {}
    owners = dict(site_files)
    folders = {folder for file in owners for folder in _folders(file)}
    problems = []
    for redirect in redirects:
        # The page's own file is no clash: a path may be old under html and current under dirhtml.
        files = [file for file in redirect.files if owners.get(file) != redirect.docname]
        if redirect.is_feed:
            files = [file for file in files if owners.get(file) != file]  # It is still there.
        faults = (_clash(file, owners, folders, assigned) for file in files)
        if fault := next(filter(None, faults), None):
            problems.append(redirect.problem(fault, "remove it, or move what is in its way"))
            continue
        for file in files:
            assigned[file], owners[file] = redirect, redirect.docname
            folders.update(_folders(file))
    return assigned, problems


def last_in_chain(
    docname: str, links: Mapping[str, str], files: Mapping[str, Redirect], site_url: str
) -> str | None:
    """Follow link-only posts that link to each other's old paths. ``None`` means a loop."""
    seen = set()
    while docname in links:
        if docname in seen:
            return None
        seen.add(docname)
        paths, _ = read_paths(Scalar(re.split("[?#]", links[docname])[0]), site_url)
        onward = [files[file] for path in paths for file in path.files if file in files]
        if not onward or onward[0].docname not in links:
            break
        docname = onward[0].docname
    return docname


def _clash(
    file: str, owners: Mapping[str, str], folders: set[str], assigned: Mapping[str, Redirect]
) -> str:
    if file in assigned:
        return f'already redirects to "{owners[file]}"'
    if file in owners:
        return f'would replace "{owners[file]}"'
    if file in folders:
        return "is a folder of the site"
    for folder in _folders(file):
        if folder in owners:
            return f'lies inside "{folder}", which is a file'
        if folder in _SPHINX_FOLDERS:
            return f'lies inside "{folder}", which Sphinx fills'
    return ""


def _folders(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)]
