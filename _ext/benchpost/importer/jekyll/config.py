"""Read a Jekyll site's ``_config.yml`` and data files."""

from __future__ import annotations

import csv
import io
import posixpath
import re
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from benchpost.importer.data import Data, deep_merge, list_at, mapping_at, text_at
from benchpost.importer.sources import load_yaml, walk
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.importer.model import Site

CONFIG_FILES = tuple(
    f"{folder}_config.{suffix}" for folder in ("", "docs/") for suffix in ("yml", "yaml")
)
_ALWAYS_EXCLUDED = (
    *("gemfiles", "Gemfile", "node_modules"),
    *("vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/"),
)


@dataclass(frozen=True)
class Config:
    """The settings, and Jekyll's rules that depend only on them."""

    values: Data = field(default_factory=dict)
    path: str = ""
    """The file's place in the folder being imported."""

    @classmethod
    def read(cls, site: Site, path: str) -> Config:
        """Raises ``InputError`` if the file is unreadable or names no source folder."""
        values = load_yaml(site.root / path) or {}
        if not isinstance(values, dict):
            remedy = "write lines of 'key: value'"
            raise InputError(Problem(Kind.SETTING, "no settings", remedy, 1, site.root / path))
        config = cls(values, path)
        if not (site.holds(config.folder) and (site.root / config.folder).is_dir()):
            message = f'source is "{config.text("source")}", which is no folder in SRC'
            remedy = "correct it, or import a folder further up"
            raise InputError(Problem(Kind.SETTING, message, remedy, 1, site.root / path))
        return config

    def text(self, *keys: str) -> str:
        """The text under a chain of keys, or ""."""
        return text_at(self.values, *keys)

    @cached_property
    def folder(self) -> str:
        """The site's root with a closing slash, or "" for the folder being imported."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), self.text("source")))
        return "" if path == "." else f"{path}/"

    def special_folder(self, name: str) -> str:
        """Where the ``data`` or ``includes`` are."""
        return self.folder + (self.text(f"{name}_dir").strip("/") or f"_{name}")

    @property
    def baseurl(self) -> str:
        """The site's path on its host, like ``/project``, or ""."""
        return f"/{re.sub('^https?://[^/]*', '', self.text('baseurl')).strip('/')}".rstrip("/")

    @property
    def origin(self) -> str:
        """The site's scheme and host, like ``https://example.org``, or ""."""
        url = self.text("url").rstrip("/").removesuffix(self.baseurl)
        return url if not url or "://" in url else f"https://{url.lstrip('/')}"

    @cached_property
    def zone(self) -> tzinfo | None:
        """The time zone, or None if it is unknown. The default is UTC, as on GitHub Pages."""
        try:
            return ZoneInfo(self.text("timezone")) if self.text("timezone") else UTC
        except (ZoneInfoNotFoundError, ValueError, OSError):
            return None

    @cached_property
    def collections(self) -> dict[str, Data]:
        """The settings of each collection, by name."""
        listed = mapping_at(self.values, "collections")
        names = listed or [n for n in list_at(self.values, "collections") if isinstance(n, str)]
        return {name: mapping_at(listed, name) for name in names}

    @cached_property
    def markdown_suffixes(self) -> tuple[str, ...]:
        """The suffixes of Markdown files, each with its dot."""
        listed = self.text("markdown_ext") or "markdown,mkdown,mkdn,mkd,md"
        return tuple(f".{suffix.strip().lower()}" for suffix in listed.split(","))

    def reads(self, path: str) -> bool:
        """Whether Jekyll looks at a file or folder, given that it looks at the one above."""
        name = posixpath.basename(path)
        if self._includes(path):
            return True
        is_special = name.startswith((".", "_", "#", "~")) or name.endswith(("~", "."))
        is_output = path == posixpath.normpath(self.text("destination") or "_site")
        return not (
            is_special or is_output or self.excludes(path) or _matches(path, [*_ALWAYS_EXCLUDED])
        )

    def excludes(self, path: str) -> bool:
        """Whether the site's own ``exclude`` setting applies to a file or folder."""
        return _matches(path, list_at(self.values, "exclude")) and not self._includes(path)

    def _includes(self, path: str) -> bool:
        included = list_at(self.values, "include")
        return path in included or _matches(posixpath.basename(path), included)

    def defaults(self, path: str, collection: str) -> Data:
        """The front matter defaults. A longer path wins, then a named type, then the later."""
        applying = []
        for entry in list_at(self.values, "defaults"):
            folder, kind = text_at(entry, "scope", "path"), text_at(entry, "scope", "type")
            folder = folder.lstrip("/")
            within = folder.removeprefix(f"{self.text('collections_dir')}/")
            is_inside = _has_folder_like(path, within) if "*" in within else path.startswith(within)
            if isinstance(entry, dict) and is_inside and collection in _types(kind, collection):
                applying.append(((len(folder), bool(kind)), mapping_at(entry, "values")))
        merged: Data = {}
        for _, values in sorted(applying, key=lambda pair: pair[0]):
            merged = deep_merge(merged, values)
        return merged


def _types(kind: str, any_type: str) -> tuple[str, ...]:
    """The collections that a scope's ``type`` covers. Drafts are posts."""
    kind = f"{kind}s" if kind in ("page", "post", "draft") else kind or any_type
    return (kind, "drafts") if kind == "posts" else (kind,)


def _has_folder_like(path: str, pattern: str) -> bool:
    parts, wanted = path.split("/"), pattern.rstrip("/").split("/")
    if "**" in wanted:
        return fnmatchcase(path, pattern.replace("**/", "*") + "*")
    return len(parts) >= len(wanted) and all(map(fnmatchcase, parts, wanted))


def _matches(path: str, patterns: list[object]) -> bool:
    """Jekyll takes a pattern as a glob and also as a prefix, even of half a name."""
    texts = (str(pattern).removeprefix("./").lstrip("/") for pattern in patterns)
    return any(f"{path}/".startswith(text) or fnmatchcase(path, text) for text in texts if text)


_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def read_data_files(site: Site, config: Config) -> Data:
    """The value of ``site.data``: the YAML, JSON and tables below ``_data``."""
    folder = config.special_folder("data")
    found: Data = {}
    if not (site.holds(folder) and (site.root / folder).is_dir()):
        return found
    for source in walk(site, f"{folder}/", lambda path: "/." not in path.removeprefix(folder)):
        name, suffix = posixpath.splitext(source.removeprefix(f"{folder}/"))
        if suffix not in (".yml", ".yaml", ".json", *_DELIMITERS):
            continue
        *outer, last = name.split("/")
        branch = found
        for key in outer:
            branch[key] = mapping_at(branch, key)
            branch = branch[key]
        try:
            branch[last] = (_load_table if suffix in _DELIMITERS else load_yaml)(site.root / source)
        except InputError as error:
            site.note_unreadable(source, error.problem)
    return found


def _load_table(path: Path) -> object:
    rows = csv.DictReader(io.StringIO(files.read_text(path, 5)), delimiter=_DELIMITERS[path.suffix])
    try:
        return [{key: cell for key, cell in row.items() if key} for row in rows]
    except csv.Error as error:
        problem = Problem(Kind.ENCODING, str(error), "check its quotes", rows.line_num)
        raise InputError(problem) from error
