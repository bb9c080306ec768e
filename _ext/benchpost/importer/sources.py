"""Find and load the files of the old site."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.importer.data import as_data
from benchpost.util import files, yamltree
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from pathlib import Path

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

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


def strip_underscores(path: str) -> str:
    """A path without the underscores that marked its folders as special."""
    return re.sub(r"(?:^|(?<=/))_+(?=[^/_][^/]*/)", "", path)


def load_yaml(path: Path) -> object:
    """Read a YAML file. Of a repeated key the last wins, as in Ruby. Raises ``InputError``."""
    try:
        text = files.read_text(path, 5)
        return yamltree.plain(yamltree.load(text, Kind.SETTING, on_repeated_key=lambda _: None))
    except InputError as error:
        raise InputError(replace(error.problem, path=path)) from error


def load_settings(path: Path) -> object:
    """Read a TOML, JSON or YAML file, with every scalar a string. Raises ``InputError``."""
    if path.suffix not in (".toml", ".json"):
        return load_yaml(path)
    parse = tomllib.loads if path.suffix == ".toml" else json.loads
    text = files.read_text(path, 5)
    try:
        return as_data(parse(text))
    except (ValueError, RecursionError) as error:
        line = int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else 1
        message = f"invalid {path.suffix[1:].upper()}: {error}"
        # Here a tab is as good as a space.
        remedy = yamltree.paste_remedy([text.split("\n")[line - 1].lstrip("\t")]) or "correct it"
        raise InputError(Problem(Kind.SETTING, message, remedy, line, path)) from error


def find_line(site: Site, sources: list[str], word: str, after: str = "") -> tuple[str, int]:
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


def load_optional_yaml(site: Site, source: str) -> Data:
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


def _lenient_value(written: str) -> object:
    """A list in brackets, or else the text."""
    if written.startswith("["):
        with suppress(InputError):
            return yamltree.plain(yamltree.load(written, Kind.FRONT_MATTER))
    return written.strip(" \"'")


def read_leniently(site: Site, source: str) -> ImportedPage:
    """Read a page, keeping the plain ``key: value`` lines of front matter that is no YAML."""
    page = site.read_page(source, "pages")
    if not page.is_readable and page.has_front_matter:
        head = (site.read_text(source) or "").split("\n")[: page.first_line - 1]
        pairs = (re.fullmatch(r"([\w-]+): +([^\s>|].*)", line) for line in head)
        page.written = {pair[1]: _lenient_value(pair[2]) for pair in pairs if pair}
        page.data, page.is_readable = dict(page.written), True
        note = site.notes.pop()
        text = "it is no valid YAML, so only its lines of 'key: value' are kept; check them"
        site.note(source, note.kind, text, note.line)
    return page
