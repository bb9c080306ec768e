"""Read ``site.data``: the YAML, JSON and tables below ``_data``."""

from __future__ import annotations

import csv
import io
import posixpath
from typing import TYPE_CHECKING

from benchpost.importer.model import mapping_at
from benchpost.importer.sources import load_yaml, walk
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Site

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def read_data_files(site: Site, config: Config) -> Data:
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
