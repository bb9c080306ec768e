"""Find the README of a site, and read it so that it can be written back byte for byte."""

from __future__ import annotations

import codecs
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.news.readme.markers import find_blocks
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from benchpost.news.readme.markers import Block

MAX_MEGABYTES = 5

_NAMES = ("readme.md", "readme.markdown")
# These codecs keep the byte order mark as a character, and so write it again.
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Readme:
    path: Path
    text: str
    encoding: str
    blocks: list[Block]


def readme_paths(source: Path) -> Iterator[Path]:
    """The READMEs that may hold a site's news, nearest first."""
    folders = [source, *source.parents]
    roots = (depth for depth, folder in enumerate(folders) if (folder / ".git").exists())
    for folder in folders[: next(roots, 1) + 1]:
        if folder != source and (folder / "conf.py").exists():
            return  # That is another site, with its own news.
        yield from sorted(path for path in folder.glob("[Rr]*") if path.name.lower() in _NAMES)


def find_readme(source: Path) -> Readme | None:
    """The nearest README with markers. Raises ``InputError`` if they are wrong."""
    for path in readme_paths(source):
        data = files.read_bytes(path, MAX_MEGABYTES)
        text, problem = files.decode(data)
        try:
            if not find_blocks(text):
                continue
            if problem:
                raise InputError(problem)
        except InputError as error:
            raise InputError(replace(error.problem, path=path)) from None
        encoding = _ENCODINGS.get(data[:2], "utf-8")
        text = data.decode(encoding)
        return Readme(path, text, encoding, find_blocks(text))
    return None
