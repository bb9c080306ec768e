"""Decide which redirect gets which output file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from benchpost.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from pathlib import Path

    from benchpost.links.redirects.paths import OldPath

_SPHINX_FOLDERS = frozenset({"_static", "_images", "_sources", "_downloads", ".doctrees"})


@dataclass(frozen=True)
class Redirect:
    old: OldPath
    docname: str
    source: Path

    def problem(self, fault: str, remedy: str) -> Problem:
        message = f'redirect_from "{self.old.path}" {fault}'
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
        files = [file for file in redirect.old.files if owners.get(file) != redirect.docname]
        faults = (_clash(file, owners, folders, assigned) for file in files)
        if fault := next(filter(None, faults), None):
            problems.append(redirect.problem(fault, "remove it, or move what is in its way"))
            continue
        for file in files:
            assigned[file], owners[file] = redirect, redirect.docname
            folders.update(_folders(file))
    return assigned, problems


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
    return [str(folder) for folder in PurePosixPath(file).parents[:-1]]
