"""Find and load the files of the old site."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from benchpost.importer.model import mapping_at
from benchpost.util import files, yamltree
from benchpost.util.problems import InputError, Kind

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from pathlib import Path

    from benchpost.importer.model import Data, Page, Site

MAX_FOLDER_DEPTH = 40

_HIDDEN = re.compile(r"(?:^|/)(?:\.(?!well-known$)[^/]*|node_modules|__pycache__)$")


def walk(site: Site, folder: str, accepts: Callable[[str], bool]) -> Iterator[str]:
    """The files below a folder, which is "" or ends in a slash, in order of name."""
    for entry in sorted((site.root / folder).iterdir()):
        source = folder + entry.name
        if not accepts(source):
            continue
        if not entry.exists():
            text = "a symbolic link whose target is missing; check out any submodules"
            site.note(source, "left_out", f"{text} and import again")
        elif not site.holds(source):
            site.note(source, "left_out", "a symbolic link that leads outside; copy its target in")
        elif entry.is_file():
            yield source
        elif entry.is_symlink() and entry.parent.resolve().is_relative_to(entry.resolve()):
            site.note(source, "left_out", "a symbolic link to a folder above it")
        elif source.count("/") >= MAX_FOLDER_DEPTH:
            site.note(source, "left_out", f"folders nest more than {MAX_FOLDER_DEPTH} deep")
        elif entry.is_dir():
            yield from walk(site, f"{source}/", accepts)


def visible(path: str) -> str:
    """A path without the underscores that marked its folders as special."""
    return re.sub(r"(?:^|(?<=/))_+(?=[^/_][^/]*/)", "", path)


def load_yaml(path: Path) -> object:
    """As lenient as Ruby: of a repeated key, the last wins. Raises ``InputError``."""
    try:
        text = files.read_text(path, 5)
        return yamltree.plain(yamltree.load(text, Kind.SETTING, on_repeated_key=lambda _: None))
    except InputError as error:
        raise InputError(replace(error.problem, path=path)) from error


def note_wrong_types(site: Site, sources: list[str], values: Data, texts: str, groups: str) -> None:
    """Report each setting that is not the text, or the list or mapping, that its name calls for."""
    for name, value in values.items():
        if name in texts.split() and isinstance(value, list | dict):
            fault = "a list or mapping, not text"
        elif name in groups.split() and isinstance(value, str) and value not in ("", "false"):
            fault = "a single value, not a list or mapping"
        else:
            continue
        source, line = place_of(site, sources, name)
        site.note(source, "setting", f'"{name}" is {fault}; correct it and import again', line)


def deep_merge(base: Data, over: Data) -> Data:
    nested = (key for key in over if mapping_at(base, key) and mapping_at(over, key))
    return base | over | {key: deep_merge(base[key], over[key]) for key in nested}


def place_of(site: Site, sources: list[str], word: str, after: str = "") -> tuple[str, int]:
    """The first file and line that hold a word or address, or else the top of the last file.

    A place below the key ``after`` is preferred.
    """
    spelled = re.escape(word) + ("" if not word.endswith(".md") else f"|{re.escape(word[1:])}")
    pattern = re.compile(rf"(?i)(?<![\w/])(?:{spelled})(?![\w/])")
    for source in sources:
        text = site.read_text(source) or ""
        parent = after and re.search(rf"(?i)\b{re.escape(after)}['\"]? *[:=\]]", text)
        if found := (parent and pattern.search(text, parent.end())) or pattern.search(text):
            return source, text.count("\n", 0, found.start()) + 1
    return sources[-1], 1


def files_in(site: Site, folder: str) -> list[str]:
    """The files below a folder that may not exist, less the hidden ones."""
    if not (site.holds(folder) and (site.root / folder).is_dir()):
        return []
    return list(walk(site, folder, lambda source: not _HIDDEN.search(source)))


def folder_at(*parts: str) -> str:
    """A folder's path as ``walk`` takes it."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else f"{path}/"


def as_data(value: object) -> object:
    """TOML or JSON as YAML is read: with every scalar a string."""
    if isinstance(value, dict):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def optional_yaml(site: Site, source: str) -> Data:
    """The keys of a YAML or JSON file. It may be absent; if it is unreadable, that is reported."""
    try:
        values = load_yaml(site.root / source) if site.holds(source) else None
    except InputError as error:
        site.note_unreadable(source, error.problem)
        return {}
    if values and not isinstance(values, dict):
        site.note(
            source, "left_out", "it holds no lines of 'key: value'; correct it and import again"
        )
    return values if isinstance(values, dict) else {}


def read_leniently(site: Site, source: str) -> Page:
    """For a generator that published a page whose front matter is no YAML."""
    page = site.read_page(source, "pages")
    if not page.is_readable and page.has_front_matter:
        head = (site.read_text(source) or "").split("\n")[: page.first_line - 1]
        pairs = (re.fullmatch(r"([\w-]+): +([^\s>|\[].*)", line) for line in head)
        page.written = {pair[1]: pair[2].strip(" \"'") for pair in pairs if pair}
        page.data, page.is_readable = dict(page.written), True
        note = site.notes.pop()
        text = "it is no valid YAML, so only its lines of 'key: value' are kept; check them"
        site.note(source, note.kind, text, note.line)
    return page
