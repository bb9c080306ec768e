"""Read results from files, telling each format by its content."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.readers import delimited, documents, grid, records, workbooks
from benchpost.benchmarks.readers.source import MAX_MEGABYTES, Source, text_of
from benchpost.benchmarks.readers.stacking import Part, stacked
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.benchmarks.model import Table

__all__ = ["MAX_MEGABYTES", "Part", "Source", "read", "read_file", "stacked"]

# JSON below a comment or inside a code fence is broken JSON, not CSV.
_JSON_START = re.compile(
    r'(?:\s*+(?://|/\*|#|```).*+)*+\s*(?:\{|\[\s*(?:[\[\]{"]|\Z|[-\d.,\s]++\]\s*\Z))'
)
_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA *=")  # Before the JSON of a data.js.
_OTHER_FORMATS = {
    b"PAR1": "Parquet",
    b"ARROW1": "Feather",
    b"\x80\x04": "a pickle",
    b"\x80\x05": "a pickle",
    b"\x89HDF": "HDF5",
    b"SQLite format": "SQLite",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"\xfd7zXZ": "packed with xz",
    b"BZh9": "packed with bzip2",
    b"\\begin{tab": "LaTeX",
}


def read_file(path: Path, max_rows: int | None = None, records: str = "") -> Table:
    """The table of one file, ready for the options."""
    return stacked([Part(read(Source(path, max_rows, records)), path.stem)])


def read(source: Source) -> Table:
    """The table of a file as its reader makes it. Errors name the file."""
    try:
        data = source.content()
        if data.startswith(workbooks.STARTS):
            return workbooks.read(data, source)
        for start, kind in _OTHER_FORMATS.items():
            if data.startswith(start):
                raise error(f"the file is {kind}", "save the results as CSV or JSON")
        return _read_text(text_of(data), source)
    except InputError as failure:
        problem = failure.problem
        path, line = problem.path or source.path, problem.line or 1
        raise InputError(replace(problem, path=path, line=line)) from failure


def _read_text(text: str, source: Source) -> Table:
    from benchpost.benchmarks.readers import tools  # Most builds read no results.

    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :].rstrip("; \n")
    if _JSON_START.match(text):
        content = records.load(text)
        table = None if source.records else tools.read_json(content, source)
        return table or records.read(content, source)
    grid.check_size(text.count("\n"))
    if not source.records and (table := tools.read_log(text, source)):
        return table
    if not (table := documents.read(text, source)):
        source.refuse_records()
        table = delimited.read(text, source.path, source.max_rows)
    return tools.read_table(table, text, source) or table
