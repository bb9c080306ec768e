"""Find the records in JSON: where ``:records:`` says, or in the layouts that programs write."""

from __future__ import annotations

import re
from typing import Any

from benchpost.benchmarks import lookup
from benchpost.benchmarks.column_names import split_suffix
from benchpost.benchmarks.model import error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.units import split_header

Record = dict[str, Any]

_RESULTS = re.compile("results?|benchmarks|data|rows|runs|records|measurements", re.IGNORECASE)
_WHOLE = "."
_LEVEL = r"'[^']*'|[\w.+-]+"
_TUPLE = re.compile(rf"\((?:{_LEVEL})(?:, (?:{_LEVEL}))+\)")


def records_in(content: Any) -> tuple[list[Record], Record]:
    """The records, and whatever stands beside them in the enclosing object."""
    if not isinstance(content, dict) or _frame(content):
        return _records_of(content), {}
    lists = [key for key, value in content.items() if value and _are_records(value)]
    nested = [key for key, value in content.items() if _are_named_records(value)]
    named = [key for key in nested if _RESULTS.fullmatch(key)]
    if len(nested) == len(content) > 1 and not named:  # Records whose fields are all nested.
        nested = []
    elif any(isinstance(value, str) and parse_quantity(value) for value in content.values()):
        nested = named  # Else it is one record, and its own figures must not be lost.
    if len(found := lists or named or nested) > 1:
        names = " and ".join(f'"{key}"' for key in found)
        raise error(f"{names} each hold records", f'choose one, as in ":records: {found[0]}"')
    return (_records_of(content[found[0]]), content) if found else (_records_of(content), {})


def records_at(content: Any, path: str) -> list[Record]:
    """The records at a path such as ``a.b``. Past a list, each keeps the fields of its item."""
    if path == _WHOLE:
        return [content] if isinstance(content, dict) else _records_of(content)
    path = path.removeprefix(".")
    if not path:
        return _records_of(content)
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
            rows = [{_name(key): x for key, x in record.items()} for record in value.values()]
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
        return _indexed(content["index"], [{_name(content["name"] or "Value"): x} for x in data])
    if keys == {"schema", "data"} and data and _are_records(data):  # orient="table"
        return [{"" if k == "index" else k: value for k, value in row.items()} for row in data]
    columns = list(content.values())
    if len(columns) > 1 and all(isinstance(c, list) and _is_plain(c) for c in columns):
        if len(set(map(len, columns))) == 1:  # to_dict("list")
            return _rows(list(keys), [list(row) for row in zip(*columns, strict=True)])
    elif _are_named_records(content) and _are_columns(content):  # orient="columns"
        index = list(dict.fromkeys(key for column in columns for key in column))
        grid.check_size(len(index) * len(columns))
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
    return any(split_header(part)[1] or split_suffix(part)[1] for part in _levels(name))


def _levels(key: Any) -> list[str]:
    """The parts of a key with several levels, which pandas writes as a list or as "(8, 'a')"."""
    if isinstance(key, str) and _TUPLE.fullmatch(key):
        return [part.strip("'") for part in re.findall(_LEVEL, key)]
    return list(map(str, key)) if isinstance(key, list) else [str(key)]


def _name(key: Any) -> str:
    return " ".join(_levels(key)).strip()


def _rows(names: Any, rows: list[Any]) -> list[Record]:
    header = list(map(_name, names)) if isinstance(names, list) else []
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
