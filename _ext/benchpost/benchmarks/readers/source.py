"""A data file, and what the page's options ask of its reader."""

from __future__ import annotations

import gzip
import zlib
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

MAX_MEGABYTES = 50

_GZIP_START = b"\x1f\x8b"


@dataclass(frozen=True)
class Source:
    """A file to read, with the options that bear on reading it."""

    path: Path
    max_rows: int | None = None
    records: str = ""
    """Which of the file's tables to read: a path into JSON, a sheet or a heading."""
    wants_history: bool = False
    """Whether a file with the results of many commits gives them all, or the latest."""
    note_dependency: Callable[[Path], None] = lambda _: None
    note_size: Callable[[int], None] = lambda _: None
    """Hears how many bytes the file unpacks to."""

    def content(self) -> bytes:
        """The file's bytes, unpacked if it is gzipped."""
        data = files.read_bytes(self.path, MAX_MEGABYTES)
        if data.startswith(_GZIP_START):
            try:
                data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_MEGABYTES * files.MEGABYTE + 1)
            except (OSError, EOFError, zlib.error) as failure:
                raise error("the gzip file is damaged or cut short", "pack it again") from failure
        self.check_unpacked(len(data))
        return data

    def check_unpacked(self, size: int) -> None:
        """Refuse a file that unpacks to this many bytes, if that is too many."""
        if size > MAX_MEGABYTES * files.MEGABYTE:
            message = f"unpacked, the file is over the limit of {MAX_MEGABYTES} MB"
            raise error(message, "split or shorten it")
        self.note_size(size)

    def companion(self, path: Path) -> str | None:
        """The text of a file that the tool keeps near this one, if it is there."""
        is_there = files.is_file(path)
        self.note_dependency(path if is_there else path.parent)
        return files.read_text(path, MAX_MEGABYTES) if is_there else None

    def refuse_records(self) -> None:
        """Refuse ``:records:`` for a format that holds one table."""
        if self.records:
            remedy = "remove it: it is for JSON, workbooks, Markdown and HTML"
            raise error("this file has no parts for :records: to choose from", remedy)


def text_of(data: bytes) -> str:
    """Bytes as text; raises ``InputError`` if they are none."""
    text, problem = files.decode(data)
    if "\0" in text:
        raise error("the file is not UTF-8 text", "save it as CSV or JSON in UTF-8, or as .xlsx")
    if problem:
        raise InputError(problem)
    return text.lstrip("\ufeff")
