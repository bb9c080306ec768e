"""Choose the reader of a file: the one that ``:reader:`` names, or by the file's content."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.read import delimited, documents, records, tools, workbooks
from benchpost.benchmarks.read.source import check_size, decode
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

PLAIN_READERS = ("csv", "json", "markdown", "html", "xlsx")
READERS = (*PLAIN_READERS, *tools.NAMES)

_FENCED = re.compile(r"(\s*)```\w*(\n[^`]*)```\s*")  # As when copied from a chat or an issue.
# JSON below a comment is broken JSON, not CSV.
_JSON_START = re.compile(
    r'(?:\s*+(?://|/\*|#|```).*+)*+\s*(?:\{|\[\s*(?:[\[\]{"]|\Z|[-\d.,\s]++\]\s*\Z))'
)
_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA *=")  # Before the JSON of a data.js.


def read(source: Source) -> Table:
    """The table of a file as its reader makes it. Errors name the file."""
    try:
        data = source.content()
        if source.reader == "xlsx" or (not source.reader and data.startswith(workbooks.STARTS)):
            return replace(workbooks.read(data, source), reader="xlsx")
        table = _read_text(decode(data), source)
        if source.reader not in ("", table.reader):
            message = f'the reader "{source.reader}" finds no results in this file'
            raise error(message, f'remove :reader:, to have it read as "{table.reader}"')
        return table
    except InputError as failure:
        problem = failure.problem
        path, line = problem.path or source.path, problem.line or 1
        raise InputError(replace(problem, path=path, line=line)) from failure


def _read_text(text: str, source: Source) -> Table:
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :].rstrip("; \n")
    if source.reader == "json" or (source.reader != "csv" and _JSON_START.match(text)):
        content = records.load(text)
        table = None if source.records else tools.read_json(content, source)
        return table or replace(records.read(content, source), reader="json")
    check_size(text.count("\n"))
    if not source.records and (table := tools.read_log(text, source)):
        return table
    if source.reader == "csv" or not (table := documents.read(text, source)):
        source.refuse_records()
        table = replace(delimited.read(text, source.path, source.max_rows), reader="csv")
    return tools.read_table(table, text, source) or table
