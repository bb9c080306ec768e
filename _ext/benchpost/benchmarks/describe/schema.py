"""Give each column its role and unit, and each row its verdict."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.describe import hints
from benchpost.benchmarks.model import (
    FAILED,
    Cell,
    Doubt,
    Question,
    Role,
    Topic,
    ask_about,
    error,
    listed,
)
from benchpost.benchmarks.options import quote
from benchpost.benchmarks.ordering import looks_like_versions, parse_version
from benchpost.benchmarks.quantities import split_leading
from benchpost.benchmarks.read.source import assume_unit
from benchpost.benchmarks.units import NUMBER, any_unit, is_measure, split_ending, split_header
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Declaration, Options
    from benchpost.benchmarks.units import Unit

NO_UNIT, FROM_COLUMN = "none", "column "
"""In ``:unit:``: ``yolo_s = none``, ``Score = column Unit``."""

_COMPUTING = (
    o.BASELINE,
    o.RUNS,
    o.PIVOT,
    o.COMPUTE,
    o.SUMMARY,
    o.CHART,
    o.MEAN,
    o.MEDIAN,
    o.GEOMEAN,
)
_AS_NUMBER = 'write "number" in :numbers:'
_AS_UNIT = f'write the unit or "{NO_UNIT}" in :unit:'
_AS_RESULT = 'write "lower" or "higher" for a result'
_AS_OK = 'write "Name = *" in :ok: to accept every run'
_AS_ROW = 'keep the row by naming it, as in ":rows: *, Total"'
_HASH = re.compile(r"(?=.*[a-f])[0-9a-f]{7,40}")
_MAXIMUM = re.compile(r"[(\[]max[)\]]", re.IGNORECASE)


def is_computed(table: Table, options: Options) -> bool:
    """Whether the table derives or marks anything. One that does not asks nothing."""
    return any(option in options for option in _COMPUTING) or any(
        not (each.name and each.is_inherited) or lookup.matching_columns(table, each.name)
        for each in options[o.BETTER]
        if each.value != "neither"
    )


def describe_columns(table: Table, options: Options) -> Table:
    """The table with a role for each column, and the units that its headers and options give."""
    labels = _named(table, options[o.LABELS]) | {table.columns[0].name}
    with options.using(o.NUMBERS) as declarations:
        table = _read_numbers(table, declarations, labels, _declared_results(table, options))
    with options.using(o.UNIT) as declarations:
        table = _read_unit_columns(_read_endings(table, declarations), declarations)
    if is_computed(table, options) or any(not x.name or not x.is_inherited for x in declarations):
        ask_about(table.columns, Topic.UNIT)
    return _assign_roles(table, options)


def _named(table: Table, names: Iterable[str]) -> set[str]:
    """The columns that are named outright, and not by a pattern."""
    plain = (name for name in names if name and not lookup.is_pattern(name))
    return {column.name for name in plain for column in lookup.matching_columns(table, name)}


# Numbers, versions and text


def _read_numbers(
    table: Table, declarations: list[Declaration], labels: set[str], results: set[str]
) -> Table:
    ways: dict[str, str] = {}
    for each in declarations:
        if each.name:
            columns = lookup.declared_columns(table, each)
        elif each.value == "leading":
            columns = [c for c in table.columns[1:] if c.role != Role.LABEL and _has_remarks(c)]
        else:
            raise error(f'"{each.value}" needs a column', f'write "Name = {each.value}"')
        ways |= {column.name: each.value for column in columns}

    def read(column: Column) -> Column:
        way = ways.get(column.name)
        is_label = column.name in labels or column.role in (Role.LABEL, Role.SETTING)
        if way == "leading":
            return _with_leading_numbers(column)
        if way == "text":
            return column.with_cells(map(_as_text, column.cells))
        if way or column.name in results or not (is_label or column.role == Role.UNKNOWN):
            return _as_revisions(column) if way == "version" else column
        if column.is_revision or _holds_revisions(column, is_label=is_label):
            return _as_revisions(column)
        if not column.unit and hints.holds_no_runs(column):
            reason, answer = "a list may be no set of runs", f"{quote(column.name)} = text"
            raise Question([Doubt(Topic.DATA, reason, column.name, "numbers", answer, _AS_NUMBER)])
        if is_label and column.is_numeric and hints.numbers_runs(column):
            reason = "a label may only number the runs, which :runs: would merge"
            return column.with_doubts(
                Doubt(Topic.SERIES, reason, column.name, "series", quote(column.name))
            )
        if not hints.holds_revisions(column, is_label=is_label):
            return column
        reason, answer = "a column may hold versions or commits", f"{quote(column.name)} = version"
        doubt = Doubt(Topic.ORDER, reason, column.name, "numbers", answer, _AS_NUMBER, Role.SETTING)
        return column.with_doubts(doubt, replace(doubt, topic=Topic.ROLE))

    return table.with_columns(map(read, table.columns))


def _has_remarks(column: Column) -> bool:
    """Whether most cells start with a number. Among names such as ``A100``, ``8x H100`` is one."""
    texts = [cell.text for cell in column.cells if not cell.is_gap]
    return 2 * sum(bool(split_leading(text)) for text in texts) > len(texts)


def _with_leading_numbers(column: Column) -> Column:
    def read(cell: Cell) -> Cell:
        found = split_leading(cell.text)
        return replace(cell, quantity=found[0], remark=found[1]) if found and found[1] else cell

    cells = tuple(map(read, column.cells))
    return column.with_cells(assume_unit(cells, column.unit) if column.unit else cells)


def _as_text(cell: Cell) -> Cell:
    samples = cell.quantity.samples if cell.quantity else ()
    text = cell.text or ", ".join(f"{value:.15g}" for value in samples)
    return replace(cell, text=text, quantity=None, is_partial=False)


def _as_revisions(column: Column) -> Column:
    return replace(column, cells=tuple(map(_as_text, column.cells)), is_revision=True)


def _holds_revisions(column: Column, *, is_label: bool) -> bool:
    """Whether the cells themselves show that they are commits or versions."""
    if all(_HASH.fullmatch(cell.text) for cell in column.cells):
        return True
    if column.unit or (not is_label and all(x.quantity or x.is_gap for x in column.cells)):
        return False
    texts = {cell.text for cell in column.cells if not cell.is_gap}
    is_dated = all(re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", text) for text in texts)
    return not is_dated and all(map(parse_version, texts)) and looks_like_versions(texts)


# Units


def parse_unit(symbol: str) -> Unit | None:
    """The unit in an item of ``:unit:``, or None for the items that only say where one is."""
    if symbol == NO_UNIT or symbol.startswith(FROM_COLUMN):
        return None
    if not (unit := any_unit(symbol)):
        raise error(f'"{symbol}" is not a unit', 'write it like "ms" or "Rate = tokens/s"')
    return unit


def _is_bare(column: Column) -> bool:
    is_plain = column.role == Role.UNKNOWN and not column.unit
    return is_plain and any(quantity.unit == NUMBER for quantity in column.quantities)


def _read_endings(table: Table, declarations: list[Declaration]) -> Table:
    """Read the unit at the end of each name: ``Time (ms)``, ``ttft_ms``, or perhaps ``step_s``."""
    said: dict[str, list[Unit | None]] = {}
    for each in declarations:
        for column in lookup.matching_columns(table, each.name) if each.name else ():
            said.setdefault(column.name, []).append(parse_unit(each.value))
    has_maximum = any(_MAXIMUM.search(column.name) for column in table.columns)

    def read(column: Column) -> Column:
        units, in_header = said.get(column.name, []), split_header(column.name)[1]
        ending = split_ending(column.name)
        unit = in_header or (ending and ending.unit)
        if not unit or not _is_bare(column) or None in units:
            return column
        if not column.dimensions <= {"", unit.dimension}:
            return column
        if unit in units or (ending.is_certain if ending else not has_maximum):
            cells = assume_unit(column.cells, unit)
            return replace(column, cells=cells, unit=unit, ends_in_unit=True)
        if units and all(each and each.dimension != unit.dimension for each in units):
            return column
        symbol = unit.symbol if hints.ends_in_unit(column.name, table) else NO_UNIT
        reason = "the end of a name may be a unit or a word"
        answer = f"{quote(column.name)} = {symbol}"
        is_first = column is table.columns[0] and not units  # A label's unit changes no result.
        doubt = Doubt(Topic.UNIT, reason, column.name, "unit", answer, _AS_UNIT)
        return column if is_first and symbol == NO_UNIT else column.with_doubts(doubt)

    return table.with_columns(map(read, table.columns))


def _read_unit_columns(table: Table, declarations: list[Declaration]) -> Table:
    """Give each row's bare numbers the unit that another cell of the row states."""
    for each in declarations:
        if each.value.startswith(FROM_COLUMN):
            name = each.value.removeprefix(FROM_COLUMN)
            sources = lookup.declared_columns(table, each._replace(name=name))
            columns = lookup.declared_columns(table, each._replace(name=each.name or "*"))
            table = _with_units_from(table, sources[0], columns) if sources else table
    declared = _named(table, (each.name for each in declarations))
    for source in table.columns:
        texts = {cell.text for cell in source.cells} - {""}
        if source.role != Role.UNKNOWN or source.is_numeric or len(texts) > 100:
            continue
        units = list(filter(is_measure, texts))
        bare = [c for c in table.columns[1:] if _is_bare(c) and c.name not in declared]
        likely = [column.name for column in hints.columns_in_unit(source, bare)]
        is_evident = len(units) == len(texts) and not texts <= {"s", "us", "min", "h", "x", "B"}
        is_named_so, is_first = hints.holds_units(source), source.name == table.columns[0].name
        if is_evident and is_named_so and not is_first and len(bare) == len(likely) == 1:
            table = _with_units_from(table, source, bare)
        elif units and bare and (is_evident or is_named_so):
            reason, own = "a column may give each row its unit", FROM_COLUMN + quote(source.name)
            likely = likely if is_named_so or not is_first else []
            answers = (f"{quote(c.name)} = {own if c.name in likely else NO_UNIT}" for c in bare)
            doubts = [Doubt(Topic.UNIT, reason, source.name, "unit", x) for x in answers]
            if not is_first:  # To convert is to compute, whatever else the table does.
                raise Question(doubts)
            table = table.updated([source.with_doubts(*doubts)])
    return table


def _with_units_from(table: Table, source: Column, columns: Iterable[Column]) -> Table:
    units = [any_unit(x.text) or any_unit("-".join(x.text.split())) for x in source.cells]
    for cell, unit in zip(source.cells, units, strict=True):
        if not unit and any(map(str.isalnum, cell.text)):
            raise error(f'"{cell.text}" is not a unit', 'write it like "ms" or "tokens/s"', cell)
    table = table.updated(
        column.with_cells(
            assume_unit([cell], unit)[0] if unit else cell
            for cell, unit in zip(column.cells, units, strict=True)
        )
        for column in columns
    )
    return table.updated([replace(source, role=Role.DETAIL, holds_units=True, is_hidden=True)])


def assume_units(table: Table, declarations: list[Declaration]) -> Table:
    """``:unit:`` gives bare numbers their unit, before anything is derived from them."""
    units = [(each, unit) for each in declarations if (unit := parse_unit(each.value))]
    has_names = any(each.name and not each.is_inherited for each, _ in units)
    for each, unit in sorted(units, key=lambda pair: not pair[0].name):
        if each.name:
            columns = lookup.matching_columns(table, each.name)
        else:
            is_in_use = any(unit.dimension in column.dimensions for column in table.results)
            columns = [] if is_in_use and not has_names else table.main_results
            ask_about((column for column in columns if "" in column.dimensions), Topic.ROLE)
        table = table.updated(c.with_cells(assume_unit(c.cells, unit)) for c in columns)
    return table


# Roles


def _declared_results(table: Table, options: Options) -> set[str]:
    names = [each.name for each in options[o.BETTER] if each.value != "neither"]
    names += options[o.RUNS][1] if o.RUNS in options else []
    names += options[o.PIVOT][0] if o.PIVOT in options else []
    for option in (o.MEAN, o.MEDIAN, o.GEOMEAN):
        names += [name for sources, _ in options[option][0] for name in sources]
    return _named(table, [*names, *options[o.BASELINE].names])


def _declared_settings(table: Table, options: Options, results: Collection[str]) -> set[str]:
    """The columns that an option uses as settings."""
    names = [*options[o.SERIES], *options[o.PANELS], *options[o.LABELS]]
    names += [options[o.PIVOT][1]] if o.PIVOT in options else []
    chart = None
    with suppress(InputError):  # There is none, or its fault is reported with the chart.
        chart = options[o.CHART]
    if chart:
        # A line or a scatter plot may have a result on its x axis, but not one that names the rows.
        texts = [c for c in table.columns if not c.is_numeric or c is table.columns[0]]
        is_needed = o.LABELS not in options and len(table.rows_by(texts)) < table.height
        is_trade_off = chart.kind in ("line", "scatter") and (
            "frontier" in chart.flags or not is_needed
        )
        names += [chart.over] * (not is_trade_off)
        results = {*results, *_named(table, chart.columns)}
    settings = _named(table, names) - set(results)
    has_others = any(c.is_numeric and c.name not in settings for c in table.columns[1:])
    return settings if has_others else set()


def _assign_roles(table: Table, options: Options) -> Table:
    """A column of numbers is a result, unless an option says otherwise."""
    results = _declared_results(table, options)
    settings = _declared_settings(table, options, results)
    neither = _named(table, (each.name for each in options[o.BETTER] if each.value == "neither"))
    verdicts = _named(table, (each.name for each in options[o.OK])) - results

    def assign(column: Column) -> Column:
        if column.name in settings and column.is_numeric:
            return column.with_role(Role.SETTING)
        if column.name in verdicts and column is not table.columns[0]:
            return column.with_role(Role.DETAIL)
        if column.name in neither and column.is_numeric:
            is_measured = any(q.unit.dimension or q.spread for q in column.quantities)
            return column.with_role(Role.DETAIL if is_measured else Role.SETTING)
        if column.is_revision:
            return column.with_role(Role.SETTING)
        if column.name in results:
            return column.with_role(Role.RESULT)
        column = replace(column, role=Role.RESULT)
        if not column.is_numeric or is_doubted(column):
            return column
        role = Role.DETAIL if hints.is_margin(column, table) else hints.role_of(column)
        return doubt_role(column, role) if role else column

    table = table.updated(assign(c) for c in table.columns if c.role == Role.UNKNOWN)
    numeric = [column for column in table.results if column is not table.columns[0]]
    hinted = [column for column in numeric if is_doubted(column) or column.name in results]
    if numeric and hinted == numeric and not results - _named(table, options[o.BASELINE].names):
        last = [c for c in numeric if not any(d.topic == Topic.ORDER for d in c.doubts)][-1:]
        table = table.updated(column.with_role(Role.RESULT) for column in last)  # One must be.
    return table


def is_doubted(column: Column) -> bool:
    """Whether a column's role is in doubt."""
    return any(doubt.topic == Topic.ROLE for doubt in column.doubts)


def doubt_role(column: Column, role: Role) -> Column:
    reason, answer = "a column may be no result", f"{quote(column.name)} = neither"
    return column.with_doubts(
        Doubt(Topic.ROLE, reason, column.name, "better", answer, _AS_RESULT, role)
    )


# Rows


def describe_rows(table: Table, options: Options) -> Table:
    """The table with a gap for each result of a run that fails ``:ok:``."""
    failed: set[int] = set()
    with options.using(o.OK) as conditions:
        conditions = [each for each in conditions if lookup.declared_columns(table, each)]
        for each in conditions:
            failed |= {*range(table.height)} - {*lookup.rows_where(table, each, must_occur=False)}
        if len(failed) == table.height:
            values = dict.fromkeys(x.text for x in lookup.find_column(table, each.name).cells)
            raise error("no run is ok", f'check the conditions: "{each.name}" is {listed(values)}')
    declared = _named(table, (each.name for each in (*conditions, *options[o.BETTER])))
    declared |= _declared_results(table, options)
    for column in table.columns[1:] if not table.is_declared else ():
        is_open = column.role == Role.RESULT and column.name not in declared
        is_open &= [each.name for each in table.results] != [column.name]
        if is_open and (condition := hints.success_condition(column)):
            reason = "a column may say which runs failed"
            table = table.with_doubts(
                Doubt(Topic.DATA, reason, column.name, "ok", condition, _AS_OK)
            )
    if is_computed(table, options):
        ask_about([table], Topic.DATA)
    results = [c for c in table.results if failed and c is not table.columns[0]]
    ask_about(results, Topic.ROLE)
    results += [
        c for c in table.columns if table.is_declared and c.role == Role.DETAIL and c.better
    ]
    return table.updated(
        column.with_cells(
            Cell(FAILED, None, cell.line, cell.path) if row in failed else cell
            for row, cell in enumerate(column.cells)
        )
        for column in results
    )


def doubt_totals(table: Table, options: Options) -> Table:
    """Note the rows that may sum up the others. One that an option names is an ordinary row."""
    names = [*options[o.BASELINE].names, *(name for name, _ in options[o.ROWS])]
    plain = (name for name in names if name and not lookup.is_pattern(name))
    named = {row for name in plain for row in lookup.matching_rows(table, name)}
    for row, label in {} if table.is_declared else hints.total_rows(table).items():
        if row not in named:
            cell, reason = label.cells[row], "a row may sum up the others"
            answer = f"{quote(label.name)} != {quote(cell.text)}"
            table = table.with_doubts(
                Doubt(Topic.TOTAL, reason, cell.text, "filter", answer, _AS_ROW)
            )
    return table
