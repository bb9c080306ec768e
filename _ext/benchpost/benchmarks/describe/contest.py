"""What each result is compared with, and which way is better: ``:baseline:`` and ``:better:``."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.describe import hints
from benchpost.benchmarks.describe.schema import doubt_role, is_doubted
from benchpost.benchmarks.model import (
    Better,
    Doubt,
    Question,
    Role,
    Topic,
    ask_about,
    comparable,
    direction_of,
    error,
    listed,
)
from benchpost.benchmarks.options import quote, unquote
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.units import NUMBER, split_header

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.model import Column, Place, Table
    from benchpost.benchmarks.options import Declaration, Options
    from benchpost.benchmarks.units import Unit
    from benchpost.util.problems import InputError

_WORDS = {"lower": Better.LOWER, "higher": Better.HIGHER, "neither": None}
_STATED = re.compile(r"[↑↓]|\b(?:lower|higher) is better", re.IGNORECASE)
_ACROSS = " across"

# Baselines


def set_baseline(table: Table, baseline: o.Baseline) -> Table:
    """A name that leaves out some of a row's labels gives a baseline for each group."""
    name, names = baseline.name, [baseline.name]
    if not lookup.matching_rows(table, name) and not lookup.matching_columns(table, name):
        if name.lower() == "previous":
            return replace(table, is_stepwise=True, is_across=False, rival_labels=None)
        names = baseline.best_of or names
        table = replace(table, is_against_best=bool(baseline.best_of))
    for name in names:
        if not lookup.matching_rows(table, name) and not lookup.matching_columns(table, name):
            known = [*lookup.row_names(table), *(column.name for column in table.results)]
            raise lookup.unknown("row or column", unquote(name), known)
    rows = [lookup.matching_rows(table, name) for name in names]
    if not any(rows):
        return _with_baseline_columns(table, names)
    if len({next(iter(each.values()), None) for each in rows}) > 1:
        message = f"{listed(map(unquote, names))} are not rivals of one kind"
        raise error(message, "list only columns, or only rows that differ in the same label")
    matched = {row: labels for each in rows for row, labels in each.items()}
    return _with_baseline_rows(table, baseline.name, matched)


def _with_baseline_columns(table: Table, names: list[str]) -> Table:
    bases: list[Column] = []
    for name in names:
        columns = lookup.matching_columns(table, name)
        columns = [column for column in columns if not column.parent] or columns
        is_one_each = len({column.measure for column in columns}) == len(columns)
        bases += (
            columns if is_one_each or table.is_against_best else [lookup.find_column(table, name)]
        )
    for column in bases:
        if column.role == Role.LABEL or not column.is_numeric:
            raise error(f'the baseline "{column.name}" holds no results', "choose another")
    marked = (replace(column.with_role(Role.RESULT), is_baseline=True) for column in bases)
    return replace(table.updated(marked), is_across=True)


def _with_baseline_rows(table: Table, name: str, matched: dict[int, tuple[int, ...]]) -> Table:
    first = next(iter(matched))
    table = replace(table, rival_labels=matched[first], is_across=False)
    counts = {group: sum(row in matched for row in rows) for group, rows in table.groups().items()}
    if max(counts.values()) > 1 and not table.is_against_best:
        message = f'the baseline "{name}" could be any of {max(counts.values())} rows'
        raise error(message, f'name one, such as "{table.row_name(first)}"')
    if not all(counts.values()):
        raise _lacks_baseline(table, name, matched)

    def marked(column: Column) -> Column:
        cells = enumerate(column.cells)
        return column.with_cells(replace(cell, is_baseline=row in matched) for row, cell in cells)

    return table.updated(marked(table.labels[index]) for index in matched[first])


def _lacks_baseline(table: Table, name: str, bases: Iterable[int]) -> InputError:
    """Name the groups that lack the baseline, and those that have nothing else."""
    groups, bases = table.groups(), set(bases)
    lacking = {", ".join(key): rows for key, rows in groups.items() if bases.isdisjoint(rows)}
    alone = [", ".join(key) for key, rows in groups.items() if bases.issuperset(rows)]
    reason = f'the baseline "{name}" lacks rows that others have'
    if alone:
        reason = (
            f'only the baseline "{name}" has {listed(alone)}, and it lacks rows that others have'
        )
    rows = {row for each in lacking.values() for row in each}
    is_paired = len(lacking) + len(alone) < len(groups)
    for label in table.split_labels()[0] if is_paired and table.file_labels else ():
        texts = dict.fromkeys(label.cells[row].text for row in sorted(rows))
        if all(cell.text not in texts for row, cell in enumerate(label.cells) if row not in rows):
            answer = f"{quote(label.name)} != {' or '.join(map(quote, texts))}"
            return Question(Doubt(Topic.DATA, reason, key, "filter", answer) for key in lacking)
    example = table.row_name(min(bases))
    remedy = (
        f'give rivals the same names, use :filter:, or write "{example}" to compare all with it'
    )
    return error(f"{reason} ({listed(lacking)})", remedy)


def has_baseline(table: Table) -> bool:
    is_column = any(column.is_baseline for column in table.columns)
    return is_column or table.is_stepwise or table.has_baseline_row


def baselines_of(table: Table, source: Column) -> list[Place | None]:
    """For each row, the cell with which this column's is compared."""
    return [_best_of(table, places) for places in candidate_baselines(table, source)]


def candidate_baselines(table: Table, source: Column) -> list[list[Place]]:
    """For each row, its baseline if it has one, or all that ``best of`` chooses from."""
    if any(column.is_baseline for column in table.columns):
        columns = _baseline_columns(table, source)
        return [[(base, row) for base in columns] for row in range(table.height)]
    bases: dict[int, list[Place]] = {}
    marks = table.labels[(table.rival_labels or (0,))[0]].cells
    for rows in table.groups().values():
        if table.is_stepwise:
            bases |= {row: [(source, above)] for above, row in pairwise(rows)}
        else:  # None if a chart has filtered the baseline out.
            found = [(source, row) for row in rows if marks[row].is_baseline]
            bases |= dict.fromkeys(rows, found)
    return [bases.get(row, []) for row in range(table.height)]


def _best_of(table: Table, places: list[Place]) -> Place | None:
    if len(places) < 2:
        return next(iter(places), None)
    values = {at: q.value for at, q in enumerate(comparable(table, places)) if q}
    if not values:
        return places[0]
    if not (way := direction_of(column.cells[row] for column, row in places)):
        name = places[0][0].measure or places[0][0].name
        message = f'"best of" needs to know which way is better for "{name}"'
        raise error(message, 'add "lower" or "higher" to :better:')
    ask_about((column for column, _ in places), Topic.DIRECTION)
    return places[(min if way == Better.LOWER else max)(values, key=values.__getitem__)]


def _baseline_columns(table: Table, source: Column) -> list[Column]:
    """The baselines of the same measure: a P99 is compared with the baseline's P99."""
    bases = [column for column in table.columns if column.is_baseline]
    names = {base.name for base in bases}
    percentiles = [column for column in table.columns if column.parent in names]
    if found := [base for base in (*bases, *percentiles) if base.measure == source.measure]:
        return found if table.is_against_best else found[:1]
    if len({base.measure for base in bases}) > 1 or source.parent:
        remedy = 'name the columns to compare, as in "change of Time"'
        raise error(f'the baseline has nothing that goes with "{source.name}"', remedy)
    return bases


# Directions


def stated_in(text: str) -> Better | None:
    """The direction that a header or label gives itself, with an arrow or in words."""
    if not (match := _STATED.search(text)):
        return None
    return Better(match[0]) if len(match[0]) == 1 else _WORDS[match[0].split()[0].lower()]


def _is_change(text: str) -> bool:
    """In ``↑ 12%`` or ``76.1 (↓0.3)`` the arrow says where a result went, not which way is good."""
    pieces = [piece for piece in re.split(r"[↑↓()]", text) if piece.strip()]
    return bool(pieces) and all(map(parse_quantity, pieces))


def set_directions(table: Table, options: Options) -> Table:
    """Give each cell its direction: its row's, else its column's, its tool's or the table's."""
    with options.using(o.BETTER) as declarations:
        bare = [each.value.removesuffix(_ACROSS) for each in declarations if not each.name]
        columns, rows = _declared_directions(table, declarations)
    default = _WORDS[bare[-1]] if bare else None
    is_across = any(each.value.endswith(_ACROSS) for each in declarations)
    table = _without_typed_comparisons(table, options).updated(
        column.with_role(Role.RESULT if columns[column.name] else Role.DETAIL)
        for column in table.columns
        if column.name in columns and column.role != Role.LABEL
        if columns[column.name] or column.role != Role.SETTING
    )
    if not table.is_stepwise and not table.has_baseline_row:
        is_across |= table.is_across or (bool(rows) and len(table.results) > 1)
        table = replace(table, is_across=is_across)
    if bare or columns or rows or any(x in options for x in (o.BASELINE, o.PIVOT, o.LABELS)):
        table = replace(table, is_suite=False)
    undirected: dict[str, list[int]] = {}

    def directed(column: Column) -> Column:
        name = column.parent if column.name not in columns else column.name
        cells = []
        for row, cell in enumerate(column.cells):
            way = cell.better or column.better if bare[-1:] != ["neither"] else None
            if name in columns or row in rows:
                way = None if columns.get(name, True) is None else rows.get(row, columns.get(name))
            elif not way and (way := default) and cell.quantity:
                undirected.setdefault(column.name, []).append(row)
            cells.append(replace(cell, better=way) if way != cell.better else cell)
        return column.with_cells(cells)

    table = _doubt_rivals(table, columns) if table.is_across else table
    result = table.updated([directed(c) for c in table.columns if c.role != Role.LABEL])
    if not default:
        return result
    if not options.value(o.BETTER).is_inherited:
        _ask_if_overruled(result, default, {*columns, *undirected})
    doubts = _doubt_default(table, undirected, default)
    return result.updated(result.column(name).with_doubts(*each) for name, each in doubts.items())


def _declared_directions(
    table: Table, declarations: Sequence[Declaration]
) -> tuple[dict[str, Better | None], dict[int, Better | None]]:
    """The directions of single columns and rows, from their arrows and from ``:better:``."""
    words = [c for c in table.columns if c.role == Role.LABEL or not c.is_numeric]
    columns: dict[str, Better | None] = {
        column.name: way for column in table.columns if (way := stated_in(column.name))
    }
    rows: dict[int, Better | None] = {
        row: way
        for column in words
        for row, cell in enumerate(column.cells)
        if (way := stated_in(cell.text))
        and (column.role == Role.LABEL or not _is_change(cell.text))
    }
    for name, word, _, is_inherited in (each for each in declarations if each.name):
        way, found = _WORDS[word.removesuffix(_ACROSS)], lookup.matching_columns(table, name)
        if results := [column for column in found if column.role != Role.LABEL]:
            columns |= dict.fromkeys((column.name for column in results), way)
        elif matched := lookup.matching_cells(words, name) or lookup.matching_rows(table, name):
            rows |= dict.fromkeys(matched, way)
        elif found and way and not is_inherited:
            message = f'"{found[0].name}" is taken as the label of the rows, and has no direction'
            raise error(message, "name the columns that should do so in :labels:")
        elif not found and not is_inherited and not lookup.was_dropped(table, name):
            known = [c.name for c in table.columns] + [x.text for c in words for x in c.cells]
            raise lookup.unknown("row or column", unquote(name), known)
    return columns, rows


def _without_typed_comparisons(table: Table, options: Options) -> Table:
    """A typed column that ``:compare:`` is about to check is no result."""
    names = [name for _, name in options[o.COMPARE]]
    names += [f"{column.title} {name}" for column in table.results for name in names]
    typed = filter(None, (lookup.namesake(table, name) for name in names))
    return table.updated(c.with_role(Role.DETAIL) for c in typed if c.role == Role.RESULT)


def _doubt_rivals(table: Table, declared: Iterable[str]) -> Table:
    """Note the columns that would compete across the rows, but are unlike the others."""
    rivals = [column for column in table.columns_across() if not column.measure]
    counts = Counter(frozenset(c.dimensions) for c in rivals for _ in range(1 + 99 * c.is_baseline))
    usual = max(counts, key=counts.__getitem__, default=frozenset())
    return table.updated(
        doubt_role(column, Role.DETAIL)
        for column in rivals
        if not column.is_baseline and column.name not in declared and not is_doubted(column)
        if column.dimensions.isdisjoint(usual)
        or (not column.is_derived and hints.is_no_rival(column, rivals))
    )


def _ask_if_overruled(table: Table, default: Better, covered: set[str]) -> None:
    """Ask if a tool gives every result the opposite of the table's direction."""
    results = [column for column in table.main_results if column.name not in covered]
    ways = {cell.better for column in results for cell in column.cells if cell.quantity}
    if table.is_declared and results == table.main_results and ways and default not in ways:
        raise Question(
            _direction_doubt("the tool says that the other way is better", column.name, default)
            for column in results
        )


def _direction_doubt(reason: str, name: str, way: Better) -> Doubt:
    return Doubt(Topic.DIRECTION, reason, name, "better", f"{quote(name)} = {way.name.lower()}")


def _doubt_default(
    table: Table, rows_of: dict[str, list[int]], default: Better
) -> dict[str, list[Doubt]]:
    """By column, the doubts about a bare direction, which covers results of one kind."""
    row_units = {
        row: unit
        for label in table.labels
        for row, cell in enumerate(label.cells)
        if (unit := split_header(cell.text)[1])
    }
    across = [column for column in table.columns_across() if table.is_across and not column.measure]
    rivals = {column.family or column.name for column in across}

    def unit_at(column: Column, row: int) -> Unit:
        unit = quantity.unit if (quantity := column.cells[row].quantity) else NUMBER
        return unit if unit.dimension else row_units.get(row, NUMBER)

    def kinds_in(column: Column) -> set[tuple[str, str]]:
        """Its dimensions. Numbers without a unit are of one kind only if an option groups them."""
        source = table.column(column.parent) if column.parent else column
        name = source.measure or source.family or source.name
        dimensions = {unit_at(source, row).dimension for row in rows_of[column.name]}
        return {(each, "" if each or name in rivals else name) for each in dimensions}

    columns = [c for c in table.columns if c.name in rows_of and not is_doubted(c)]
    kinds = {column.name: kinds_in(column) for column in columns}
    covered = {kind for c in columns if c.role == Role.RESULT for kind in kinds[c.name]}
    hints_by_row = cache(partial(_hints_by_row, table))  # Most columns have the same units.
    doubts = {}
    for column in columns:
        name, title = column.name, column.measure or column.name
        units = tuple((row, unit_at(column, row)) for row in rows_of[name])
        by_row, unit = hints_by_row(units), units[0][1]
        is_mixed = len(covered | kinds[name]) > 1 or not covered
        reason = "results differ in kind" if is_mixed else "the other way may be better"
        if len(kinds[name]) > 1 or any(way and way != default for _, way, _ in by_row):
            doubts[name] = [_direction_doubt(reason, x, way or default) for x, _, way in by_row]
        elif is_mixed or hints.direction_of(title, unit) not in (None, default):
            way = hints.likely_direction(title, unit) or default
            doubts[name] = [_direction_doubt(reason, title, way)]
    return doubts


def _hints_by_row(
    table: Table, units: tuple[tuple[int, Unit], ...]
) -> list[tuple[str, Better | None, Better | None]]:
    """If each row may be a metric: its name, the direction that suggests, and the likely one."""
    is_mixed = len({unit.dimension for _, unit in units}) > 1
    is_bare = all(unit.is_suffix for _, unit in units)
    namings = [[label] for label in reversed(table.labels)] + [table.labels] * is_mixed
    for keys in map(table.keys, namings):
        pairs = dict.fromkeys((", ".join(keys[row]), unit) for row, unit in units)
        found = {
            name: (hints.direction_of(name, unit), hints.likely_direction(name, unit))
            for name, unit in pairs
        }
        if is_mixed:
            are_metrics = len({(name, unit.dimension) for name, unit in pairs}) == len(found)
        else:
            ways = {way for way, _ in found.values()} - {None}
            has_units = any(split_header(name)[1] for name in found)
            are_metrics = bool(ways) and (
                has_units or (is_bare and (table.is_across or len(ways) > 1))
            )
        if are_metrics:
            return [(name, *ways) for name, ways in found.items()]
    return []
