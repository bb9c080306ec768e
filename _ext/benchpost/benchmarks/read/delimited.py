"""CSV and TSV, as programs write them and as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from benchpost.benchmarks.model import Cell, error
from benchpost.benchmarks.ordering import parse_version
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.read.source import (
    check_rows,
    check_size,
    clean,
    parse_cell,
    table_of,
    without_colour,
)
from benchpost.benchmarks.units import known_unit, split_ending, split_header
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.read.source import Source

_DELIMITERS = "\t;|,"  # In a tie the comma loses: it also stands inside numbers and names.
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_SPLIT_NUMBER = re.compile(r" \d{1,3}(?:\0\d{3})+ [a-z]")
_UNNAMED = re.compile(r"|Unnamed: 0(?:\.\d+)?")
_SAMPLE_ROWS = 50
_MAX_PREAMBLE_ROWS = 10


class _Row(NamedTuple):
    line: int
    texts: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.texts))


def read(text: str, path: Path, max_rows: int | None) -> Table:
    if declared := _DECLARED.match(text):
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _fit(text, d))
    check_size(max(text.count(delimiter), text.count("\n")))
    rows = _parse(text, delimiter, max_rows)
    if all(len(row.texts) < 2 for row in rows):
        rows = _aligned(text) or rows
    try:
        table = _table_of(rows, path)
    except InputError as failure:
        sample = [row for row in rows if row.filled and not row.texts[0].startswith("#")]
        if sum(len(row.texts) == 1 for row in sample) > max(len(sample) / 2, 3):
            raise _no_table() from failure
        raise
    _refuse_what_is_no_table(table)
    return without_index(with_decimal_points(table, delimiter))


def table_in(texts: Sequence[Sequence[str]], source: Source, *, has_points: bool = False) -> Table:
    """The table in a grid of cells. It ``has_points`` if its format says that some are decimal."""
    rows = [_Row(line, list(map(clean, row))) for line, row in enumerate(texts, 1)]
    check_rows(sum(bool(row.filled) for row in rows) - _MAX_PREAMBLE_ROWS, source.max_rows)
    table = _table_of(_without_empty_columns(rows), source.path)
    table = table if has_points else with_decimal_points(table, ",")
    _refuse_without_header(table)
    return without_index(table)


def _table_of(rows: list[_Row], path: Path) -> Table:
    header, *body = _with_one_header(_without_empty_columns(_table_rows(rows)))
    if len(body) > 1 and (names := _names_below_groups(header, *body[:2])):
        header = _Row(body.pop(0).line, names)
    body = [row for row in body if row.texts != header.texts]  # As in files joined with cat.
    if body and _is_row_of_units(body[0], header):
        names = list(map(_with_unit, header.texts, _bare(body.pop(0).texts)))
        header = _Row(header.line, names)
    _refuse_second_table(header, body)
    cells = [[parse_cell(text, row.line, path) for text in row.texts] for row in body]
    return table_of([Cell(text, None, header.line, path) for text in header.texts], cells)


def _refuse_second_table(header: _Row, body: list[_Row]) -> None:
    """A row of names above numbers is a header, if it starts like the first or has a unit."""
    for above, row, below in zip(body, body[1:], body[2:], strict=False):
        is_set_off = row.line > above.line + 1
        if not is_set_off and (row.texts[0] != header.texts[0] or not row.texts[0]):
            continue
        pairs = zip(row.texts[1:], below.texts[1:], strict=False)
        names = [name for name, text in pairs if parse_quantity(text)]
        if not names or not all(names) or any(map(parse_quantity, row.texts)):
            continue
        has_unit = any(split_header(name)[1] or split_ending(name) for name in names)
        if row.texts[0] == header.texts[0] or has_unit or len(set(names)) > 1:
            remedy = "give each table a file of its own"
            raise error("a second table starts here", remedy, Cell(line=row.line))


def _aligned(text: str) -> list[_Row]:
    """The rows of a table whose columns are set apart by spaces, as pandas prints one."""
    numbered = enumerate(map(without_colour, text.split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line.strip(" -=")]
    check_size(len(text.split()))
    for gap in (" {2,}", " +"):
        rows = [_Row(n, list(map(clean, re.split(gap, line.strip())))) for n, line in lines]
        extra = [len(row.texts) - len(rows[0].texts) for row in rows[1:3]]
        if extra[1:] == [1] and len(rows[1].texts) == 1:
            rows[0].texts.insert(0, rows.pop(1).texts[0])  # The name of the index.
        elif extra[:1] == [1] and lines[0][1][0] == " ":
            rows[0].texts.insert(0, "")  # Above the index.
        is_even = len({len(row.texts) for row in rows}) == 1 and len(rows[0].texts) > 1
        # "Time (ms)" above "12 ms" is one column.
        if is_even and not all(parse_quantity(line) for _, line in lines[1:]):
            return rows
    return []


def _no_table() -> InputError:
    message = "this is neither a table nor the output of a benchmark tool that Benchpost knows"
    return error(message, "save the results as CSV or JSON")


def _refuse_what_is_no_table(table: Table) -> None:
    first, *others = table.columns
    if not others and sum(not cell.quantity for cell in first.cells) * 2 > table.height:
        raise _no_table()
    # Sentences such as "sort x 1,431 ops/sec" part at their thousands.
    texts = [[column.name for column in table.columns], *table.keys(table.columns)]
    if others and all(_SPLIT_NUMBER.search("\0".join(row)) for row in texts):
        raise _no_table()
    _refuse_without_header(table)


def _refuse_without_header(table: Table) -> None:
    if _are_results([column for column in table.columns[1:] if column.is_numeric]):
        message = "the first row holds results, so the file has no header"
        raise error(message, "add a row that names the columns")


def _are_results(columns: Sequence[Column]) -> bool:
    """Whether these columns' names are one more row. Names such as 0.5 or 3.12 come in order."""
    figures = [found for column in columns if (found := parse_quantity(column.name))]
    if len(figures) < len(columns):
        return False
    is_whole = not any(q.value % 1 for q in figures)
    if is_whole and (all(map(_is_round, figures)) or not all(map(_is_among, figures, columns))):
        return False
    below = [column.cells[0].quantity for column in columns]
    units = [(q.unit, other and other.unit) for q, other in zip(figures, below, strict=True)]
    if any(unit != other for unit, other in units):
        return False
    versions = [version for column in columns if (version := parse_version(column.name))]
    orders: list[list[Any]] = [[q.value for q in figures], versions]
    is_ordered = any(sorted(x) in (x, x[::-1]) for x in orders if len(x) == len(columns))
    is_few = len(columns) <= 1 + is_whole  # Any two numbers are in order.
    return is_few or len(set(units)) > 1 or not is_ordered


def _is_round(figure: Quantity) -> bool:
    """Whether a whole number may name a column: a count, a size, a percentile or a year."""
    value = abs(int(figure.value))
    is_small = value <= 100 and (value <= 32 or value % 5 == 0 or value == 99)
    is_size = value % 50 == 0 or value % 32 == 0 or value == 48
    return is_small or is_size or 1990 <= value <= 2100


def _is_among(figure: Quantity, column: Column) -> bool:
    """Whether a number is like those of a column: whole, and of about their size."""
    values = [cell.quantity.value for cell in column.cells if cell.quantity]
    is_whole = not any(value % 1 for value in values)
    return is_whole and min(values) / 4 <= figure.value <= max(values) * 4


def _with_one_header(rows: list[_Row]) -> list[_Row]:
    """Join the header rows that pandas writes for columns with several levels.

    The row below them holds the names of the index, and nothing else.
    """
    first = rows[0].texts
    for at, row in enumerate(rows[2:4], 2):
        width, levels = row.filled, [each.texts for each in rows[:at]]
        is_even = all(len(texts) == len(row.texts) > width for texts in levels)
        if not is_even or not all(row.texts[:width]) or not all(all(t[width:]) for t in levels):
            continue
        is_repeated = len(set(first[width:])) < len(first[width:])
        if not any(first[:width]) and (is_repeated or not any(levels[1][:width])):
            names = map(" ".join, zip(*(texts[width:] for texts in levels), strict=True))
            return [_Row(rows[0].line, [*row.texts[:width], *names]), *rows[at + 1 :]]
    return rows


def _names_below_groups(groups: _Row, row: _Row, below: _Row) -> list[str]:
    """The names of the columns, if the first row only groups those that the second one names."""
    later = groups.texts[1:]
    is_grouping = "" in later or len(set(later)) < len(later)
    is_even = len(groups.texts) == len(row.texts) and all(row.texts[1:])
    if not (is_grouping and is_even and any(map(parse_quantity, below.texts))):
        return []
    if any(map(parse_quantity, row.texts)) or _is_row_of_units(row, groups):
        return []
    names = [row.texts[0] or groups.texts[0], *row.texts[1:]]
    if len(set(names)) == len(names):
        return names
    for at in range(1, len(later)):
        later[at] = later[at] or later[at - 1]
    pairs = zip(later, names[1:], strict=True)
    return [names[0], *(" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs)]


def _with_unit(name: str, unit: str) -> str:
    is_said = not unit.strip("-") or split_header(name)[1] == known_unit(unit)
    return name if is_said else f"{name} ({unit})"


def _bare(texts: list[str]) -> list[str]:
    return [text.strip("()[]") for text in texts]


def _is_row_of_units(row: _Row, header: _Row) -> bool:
    first, *others = (text.strip("-") for text in _bare(row.texts))
    is_whole = len(row.texts) == len(header.texts)
    return is_whole and not first and any(others) and all(map(known_unit, others))


def _fit(text: str, delimiter: str) -> int:
    """How many of the first rows the delimiter splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        widths.update(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
    # With one column and no delimiter at all, any will do, but the comma is the usual one.
    return 2 * max(widths.values()) if widths else int(delimiter == ",")


def _parse(text: str, delimiter: str, max_rows: int | None) -> list[_Row]:
    # A last row that cannot be mistaken shows whether an open quote swallowed the rest.
    lines = io.StringIO(f"{text}\n\0")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[_Row] = []
    line, filled = 1, 0
    with suppress(csv.Error):
        for texts in reader:
            if texts == ["\0"]:
                return rows
            if texts and texts[-1].endswith("\0"):
                break
            rows.append(_Row(line, [clean(text) for text in texts]))
            line, filled = reader.line_num + 1, filled + bool(rows[-1].filled)
            check_rows(filled - _MAX_PREAMBLE_ROWS, max_rows)
    message = "a quote is never closed, or a cell is too long"
    raise error(message, 'close the quote, and write one inside a cell as ""', Cell(line=line))


def _table_rows(rows: list[_Row]) -> list[_Row]:
    """The header and the data, without blank rows, comments, or a title and footer."""
    width = max((row.filled for row in rows), default=0)
    if not width:
        raise error("the file is empty", "add a header and results")
    usual = Counter(len(row.texts) for row in rows if row.filled).most_common(1)[0][0]

    def is_comment(row: _Row) -> bool:
        is_short = len(row.texts) != usual or row.filled == 1 < width
        return row.filled > 0 and row.texts[0].startswith("#") and is_short

    def is_remark(row: _Row) -> bool:
        return not row.filled or (width > 1 and row.filled == 1 and bool(row.texts[0]))

    if any(row.filled and not is_comment(row) for row in rows):
        rows = [row for row in rows if not is_comment(row)]
    start = next((i for i, row in enumerate(rows) if not is_remark(row)), 0)
    # Lines such as "Exported by,Ann" are narrower than the header, and a blank row follows.
    for index, row in enumerate(rows[start : start + _MAX_PREAMBLE_ROWS], start):
        if row.filled >= width or (row.filled == width - 1 > 0 and not row.texts[0]):
            start = index if index > start and not rows[index - 1].filled else start
            break
    end = len(rows)
    for index in range(len(rows) - 1, start + 1, -1):
        if not is_remark(rows[index]):
            break
        end = end if rows[index].filled else index
    if sum(bool(row.filled) for row in rows[start:end]) < 2:
        end = len(rows)
    return [row for row in rows[start:end] if row.filled]


def _without_empty_columns(rows: list[_Row]) -> list[_Row]:
    used = {index for row in rows for index, text in enumerate(row.texts) if text}
    return [_Row(row.line, [t for i, t in enumerate(row.texts) if i in used]) for row in rows]


def without_index(table: Table) -> Table:
    """Drop the unnamed row numbers that pandas and R write first, even if sorted or filtered."""
    first, *others = table.columns
    texts = [cell.text for cell in first.cells]
    if not _UNNAMED.fullmatch(first.name) or len(others) < 2 or not all(map(str.isdecimal, texts)):
        return table
    distinct = set(texts)
    is_count = distinct == set(map(str, range(len(distinct))))
    is_count |= distinct == set(map(str, range(1, table.height + 1)))
    names = [column for column in others if not column.is_numeric]
    is_spare = bool(names) and len(distinct) == table.height
    return without_index(table.with_columns(others)) if is_count or is_spare else table


_MARKED = re.compile(r"\d[.,]\d")
_SWAPPED = str.maketrans(",.", ".,")
_LIST_ADVICE = ', and write a list as "0, 1"'


def with_decimal_points(table: Table, delimiter: str) -> Table:
    """The table as if it had been written with decimal points."""
    is_comma_separated = delimiter == ","
    proofs = [_proofs(column) for column in table.columns]
    in_file = {mark for proof in proofs[1:] for mark in proof}
    # A row's name, such as the version 3.11, has its point in any language.
    in_file |= proofs[0].keys() - set("" if is_comma_separated else ".")
    in_file = in_file or set("." if is_comma_separated else "")
    header, columns = [], []
    for column, proof in zip(table.columns, proofs, strict=True):
        if len(proof) > 1:
            message = f'column "{column.name}" has both "{proof["."].text}" and "{proof[","].text}"'
            raise error(message, "use one decimal mark throughout", proof[","])
        marks = set(proof) or in_file
        if len(marks) != 1 and not is_comma_separated:
            # Semicolons are used where 1.250 is a thousand and more. Beside 950, so may tabs be.
            has_whole = any(q.decimals == 0 for q in column.quantities)
            is_doubted = marks or (
                column is not table.columns[0] and (delimiter == ";" or has_whole)
            )
            _refuse_ambiguous(column, doubted=",." if is_doubted else ",")
        elif is_comma_separated and not proof and marks == {","}:
            # The comma that was found may be that of a list, such as the devices "0,1".
            _refuse_ambiguous(column, doubted=".", advice=_LIST_ADVICE)
        header.append(Cell(column.name))
        columns.append([_swap(c) for c in column.cells] if marks == {","} else column.cells)
    if "," not in in_file or (is_comma_separated and "." in in_file):
        return table
    return table_of(header, list(zip(*columns, strict=True)))


def _reads_with_comma(cell: Cell) -> bool:
    return bool(_MARKED.search(cell.text) and parse_quantity(cell.text.translate(_SWAPPED)))


def _proofs(column: Column) -> dict[str, Cell]:
    """For each decimal mark, a cell that is a number only with that mark."""
    proofs: dict[str, Cell] = {}
    for cell in column.cells:
        if not _MARKED.search(cell.text):
            continue
        if not cell.quantity and _reads_with_comma(cell):
            proofs.setdefault(",", cell)
        elif cell.quantity and "." not in proofs and not _reads_with_comma(cell):
            proofs["."] = cell
    return proofs


def _refuse_ambiguous(column: Column, doubted: str, advice: str = "") -> None:
    for cell in column.cells:
        if cell.quantity and any(mark in cell.text for mark in doubted) and _reads_with_comma(cell):
            whole, fraction = re.sub("[.,]", "", cell.text), cell.text.replace(",", ".")
            message = f'"{cell.text}" in column "{column.name}" could be {whole} or {fraction}'
            remedy = "save the file with commas between cells, and no thousands separators"
            raise error(message, remedy + advice, cell)


def _swap(cell: Cell) -> Cell:
    if not _reads_with_comma(cell):
        return cell
    text = cell.text.replace(".", "").replace(",", ".")
    return replace(cell, text=text, quantity=parse_quantity(text))
