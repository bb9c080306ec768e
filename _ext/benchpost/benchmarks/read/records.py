"""JSON: find its records, where ``:records:`` says or in the layouts that programs write."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks import lookup
from benchpost.benchmarks.model import Cell, Doubt, Role, Topic, error
from benchpost.benchmarks.options import PROVENANCE
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.read import delimited
from benchpost.benchmarks.read.source import check_rows, check_size, clean, parse_cell, table_of
from benchpost.benchmarks.stats import mean_of
from benchpost.benchmarks.units import split_ending, split_header

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

MAX_DEPTH = 8

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_SPACE = re.compile(r"\s*")


def load(text: str) -> Any:
    """Parse JSON or JSON Lines. Numbers stay text, so that ``31.50`` keeps its last digit."""
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object
    )
    values, at = [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as failure:
        message = f"invalid JSON: {failure.msg[0].lower()}{failure.msg[1:].removesuffix(' at')}"
        remedy = "remove any comment or trailing comma, or have the tool write the file again"
        raise error(message, remedy, Cell(line=failure.lineno)) from failure
    except RecursionError as failure:
        raise error(f"values nest more than {MAX_DEPTH} deep", "flatten them") from failure
    return values[0] if len(values) == 1 else values


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise error(f'an object has the key "{key}" twice', "keep one of them")
        members[key] = value
    return members


def read(content: Any, source: Source) -> Table:
    """A row for each record, and a column for each field."""
    key, beside = "", content if isinstance(content, dict) else {}
    if source.records:
        records = records_at(content, source.records)
    else:
        key, records = records_in(content)
        beside = {name: value for name, value in beside.items() if key and name != key}
    check_rows(len(records), source.max_rows)
    records = list(map(flattened, records))
    table = table_of_records(records, source.path)
    names = (option.name for option in PROVENANCE)
    provenance = {name: clean(beside[name]) for name in names if type(beside.get(name)) is str}
    table = replace(table, provenance=provenance)
    if source.records:  # The author has said where the results are.
        return replace(_with_omissions(table, records, source.records, {}), doubts=())
    return _with_omissions(table, records, key, beside)


def table_of_records(rows: list[Record], path: Path) -> Table:
    """The rows are flattened. A field that holds lists of lists or objects is a hidden column."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not names:
        raise error("the file has no results", "add some records")
    check_size(len(rows) * len(names))
    table = table_of(
        [Cell(clean(name)) for name in names],
        [[_cell(row.get(name), path) for name in names] for row in rows],
    )
    if not any(x.quantity and "." in x.text for c in table.columns for x in c.cells):
        table = delimited.with_decimal_points(table, ",")  # Numbers in strings may have commas.
    table = table.updated(
        replace(column, role=Role.DETAIL, is_hidden=True)
        for name, column in zip(names, table.columns, strict=True)
        if any(_is_nested(row.get(name)) for row in rows)
    )
    if not table.shown:
        raise error("the records hold only lists of lists or objects", "name one in :records:")
    return delimited.without_index(table)


def _with_omissions(table: Table, records: list[Record], key: str, beside: Record) -> Table:
    """Note the fields with numbers that are not shown, and doubt the table if one has the most."""
    fields = [field for record in records for field in record.items()]
    omitted = [(f"{key}.{name}".lstrip("."), value) for name, value in fields if _is_nested(value)]
    omitted += [(name, value) for name, value in beside.items() if isinstance(value, list | dict)]
    counts: Counter[str] = Counter()
    for name, value in omitted:
        counts[name] += _count_numbers(value)
    notices = tuple(f'left out the {n:,} numbers of "{name}"' for name, n in counts.items() if n)
    shown = sum(len(q.samples) or 1 for column in table.shown for q in column.quantities)
    for name, count in counts.most_common(1):
        if 2 * count > shown + counts.total():
            reason = "a field that holds most of the file's numbers is not shown"
            path = name if all(_is_nested(x) for each, x in omitted if each == name) else key
            otherwise = f'write ":records: {key or _WHOLE}" to do without the field'
            table = table.with_doubts(Doubt(Topic.DATA, reason, name, "records", path, otherwise))
    return replace(table, notices=notices)


def _count_numbers(value: Any) -> int:
    count, waiting = 0, [value]
    while waiting:
        if isinstance(value := waiting.pop(), list | dict):
            waiting += value.values() if isinstance(value, dict) else value
        else:
            count += isinstance(value, str) and bool(_NUMBER.fullmatch(value))
    return count


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The record with the keys of nested objects joined, as in ``outer.inner``."""
    return _object(list(_members(record, "", 1)))


def _members(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _members(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key.strip(), value


def _is_nested(value: Any) -> bool:
    items = value if isinstance(value, list) else ()
    return isinstance(value, dict) or any(isinstance(item, list | dict) for item in items)


def _cell(value: Any, path: Path) -> Cell:
    if _is_nested(value):  # With its digits it is no gap, so to compute with it is an error.
        return Cell(f"[{len(value)} nested]", path=path)
    if not isinstance(value, list):
        return parse_cell(text_of(value), None, path)
    check_size(len(value))
    cells = [parse_cell(text_of(item), None, path) for item in value]
    runs = [cell.quantity for cell in cells if cell.quantity]
    is_one_kind = len({run.unit.dimension for run in runs}) == 1
    if not is_one_kind or any(cell.is_compound for cell in cells):
        return Cell(", ".join(cell.text for cell in cells), path=path)
    mean = mean_of([run.to(runs[0].unit).value for run in runs], runs[0].unit)
    return Cell("", mean, path=path, is_partial=len(runs) < len(cells))


def text_of(value: Any) -> str:
    """A JSON value that is no list or object, as it was written."""
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


Record = dict[str, Any]

_RESULTS = re.compile("results?|benchmarks|data|rows|runs|records|measurements", re.IGNORECASE)
_WHOLE = "."
_LEVEL = r"'[^']*'|[\w.+-]+"
_TUPLE = re.compile(rf"\((?:{_LEVEL})(?:, (?:{_LEVEL}))+\)")


def records_in(content: Any) -> tuple[str, list[Record]]:
    """The key under which the records stand, if any, and the records."""
    if not isinstance(content, dict) or _frame(content):
        return "", _records_of(content)
    lists = [key for key, value in content.items() if value and _are_records(value)]
    nested = [key for key, value in content.items() if _are_named_records(value)]
    named = [key for key in nested if _RESULTS.fullmatch(key)]
    if len(nested) == len(content) > 1 and not named:  # Records whose fields are all nested.
        nested = []
    elif any(isinstance(value, str) and parse_quantity(value) for value in content.values()):
        nested = named  # Else it is one record, and its own figures must not be lost.
    if len(found := lists or named or nested) > 1:
        names = " and ".join(f'"{key}"' for key in found)
        fullest = max(found, key=lambda key: _count_numbers(content[key]))
        raise error(f"{names} each hold records", f'choose one, as in ":records: {fullest}"')
    return (found[0], _records_of(content[found[0]])) if found else ("", _records_of(content))


def records_at(content: Any, path: str) -> list[Record]:
    """The records at a path such as ``a.b``. Past a list, each keeps the fields of its item."""
    if path == _WHOLE:
        return [content] if isinstance(content, dict) else _records_of(content)
    path = path.removeprefix(".")
    if not path:
        return _numbered(content) or _records_of(content)
    step, _, rest = path.partition(".")
    if isinstance(content, list) and step in map(str, range(len(content))):
        return records_at(content[int(step)], rest)
    if content and _are_records(content):
        return [_within(item, record) for item in content for record in records_at(item, path)]
    keys = list(content) if isinstance(content, dict) else []
    matching = [key for key in keys if f"{path}.".startswith(f"{key}.")]  # A key may hold a dot.
    if not matching:
        raise lookup.unknown("key", step, (k for k in keys if isinstance(content[k], list | dict)))
    key = max(matching, key=len)
    return records_at(content[key], path[len(key) + 1 :])


def _numbered(content: Any) -> list[Record]:
    """Lists of numbers as rows and columns that are numbered from 1."""
    if not isinstance(content, list) or not all(isinstance(row, list) for row in content):
        return []
    if not content or any(map(_is_text, content[0])):
        return []
    numbered = ({str(at): value for at, value in enumerate(row, 1)} for row in content)
    return [{"Row": str(number)} | row for number, row in enumerate(numbered, 1)]


def _within(parent: Record, record: Record) -> Record:
    plain = {key: value for key, value in parent.items() if not isinstance(value, list | dict)}
    return {f"parent.{k}" if k in record else k: value for k, value in plain.items()} | record


def _are_records(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, dict) for value in values)


def _are_named_records(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and _are_records(list(value.values()))


def _is_plain(values: Any) -> bool:
    return not any(isinstance(value, list | dict) for value in values)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not parse_quantity(value)


def _records_of(value: Any) -> list[Record]:
    if isinstance(value, dict):
        if frame := _frame(value):
            return frame
        if _are_named_records(value):
            rows = [{joined_name(key): x for key, x in record.items()} for record in value.values()]
            return _indexed(list(value), rows)
        return [value]  # JSON Lines with one line.
    if _are_records(value):
        return list(value)
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        if value[0] and all(map(_is_text, value[0])):
            return _rows(value[0], value[1:])
        remedy = 'put their names in the first row, or have pandas write orient="records"'
        raise error("this JSON holds no records, and its columns have no names", remedy)
    remedy = "give a list of objects, or say in :records: where one is"
    raise error("this JSON holds no records", remedy)


def _frame(content: Record) -> list[Record]:
    """The rows of a table in one of the layouts of pandas, if that is what this is."""
    keys, data = content.keys(), content.get("data")
    if {"columns", "data"} <= keys <= {"columns", "index", "data"} and isinstance(data, list):
        rows = _rows(content["columns"], data)  # orient="split"
        return _indexed(content["index"], rows) if "index" in keys else rows
    if keys == {"name", "index", "data"} and isinstance(data, list):  # That of a Series.
        return _indexed(
            content["index"], [{joined_name(content["name"] or "Value"): x} for x in data]
        )
    if keys == {"schema", "data"} and data and _are_records(data):  # orient="table"
        return [{"" if k == "index" else k: value for k, value in row.items()} for row in data]
    columns = list(content.values())
    if len(columns) > 1 and all(isinstance(c, list) and _is_plain(c) for c in columns):
        if len(set(map(len, columns))) == 1:  # to_dict("list")
            return _rows(list(keys), [list(row) for row in zip(*columns, strict=True)])
    elif _are_named_records(content) and _are_columns(content):  # orient="columns"
        index = list(dict.fromkeys(key for column in columns for key in column))
        check_size(len(index) * len(columns))
        return _indexed(index, _rows(list(keys), [[c.get(key) for c in columns] for key in index]))
    return []


def _are_columns(content: dict[str, Record]) -> bool:
    """Whether the outer keys name columns. Unlike a row, a column holds values of one kind."""
    first, *others = content.values()
    if all(key.isdecimal() for key in content) or not all(
        _is_plain(column.values()) for column in content.values()
    ):
        return False
    for index in (set(first).union(*others), set(first).intersection(*others)):
        if index and index == set(map(str, range(len(index)))):
            return True
    if any(other.keys() != first.keys() for other in others) or not first:
        return False
    kinds = [{_is_text(x) for x in each.values() if x is not None} for each in content.values()]
    if all(len(kind) < 2 for kind in kinds) and {True} in kinds and {False} in kinds:
        # But {"a": {"t": 1}, "b": {"t": "OOM"}} is two rows.
        return len(first) > 1 and any(
            len(set(column.values())) > 1
            for column, kind in zip(content.values(), kinds, strict=True)
            if kind == {True}
        )
    return any(map(_has_unit, content)) and not any(map(_has_unit, first))


def _has_unit(name: str) -> bool:
    return any(split_header(part)[1] or split_ending(part) for part in _levels(name))


def _levels(key: Any) -> list[str]:
    """The parts of a key with several levels, which pandas writes as a list or as "(8, 'a')"."""
    if isinstance(key, str) and _TUPLE.fullmatch(key):
        return [part.strip("'") for part in re.findall(_LEVEL, key)]
    return list(map(str, key)) if isinstance(key, list) else [str(key)]


def joined_name(key: Any) -> str:
    """A key with several levels as one name."""
    return " ".join(_levels(key)).strip()


def _rows(names: Any, rows: list[Any]) -> list[Record]:
    header = list(map(joined_name, names)) if isinstance(names, list) else []
    if len(set(header)) < len(header):
        raise error("two columns have the same name", "give each its own")
    if any(not isinstance(row, list) or len(row) != len(header) for row in rows):
        raise error("a row does not have one value for each column", "add or remove values")
    return [dict(zip(header, row, strict=True)) for row in rows]


def _indexed(index: Any, rows: list[Record]) -> list[Record]:
    if not isinstance(index, list) or len(index) != len(rows):
        raise error("the index does not have one name for each row", "add or remove names")
    return [
        {f"level_{at}" * (len(levels) > 1): level for at, level in enumerate(levels)} | row
        for levels, row in zip(map(_levels, index), rows, strict=True)
    ]
