"""Choose the columns that name the rows, where ``:labels:`` does not."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.describe import hints
from benchpost.benchmarks.model import FILE, PATH, Column, Doubt, Question, Role, Topic, error
from benchpost.benchmarks.options import quote
from benchpost.benchmarks.ordering import infinity_in
from benchpost.benchmarks.read.source import parse_cell

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from benchpost.benchmarks.model import Cell, Table
    from benchpost.benchmarks.options import Options

_SETTINGS_OF_A_LONE_ROW = 3


def _names(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def _looks_measured(column: Column) -> bool:
    """True if a column that is no setting has fractions, units or spreads."""
    return column.role != Role.SETTING and any(
        q.value % 1 or q.unit.dimension or q.spread is not None for q in column.quantities
    )


def _is_text(column: Column) -> bool:
    """True if most of a column's cells are words, and it is no detail such as a run's verdict."""
    if column.role == Role.DETAIL or _looks_measured(column):
        return False
    numbers = sum(bool(cell.quantity or infinity_in(cell.text)) for cell in column.cells)
    is_setting = column.role == Role.SETTING and column.is_revision
    return not is_setting and numbers * 2 < sum(bool(cell.text) for cell in column.cells)


def _is_unique(table: Table, labels: Sequence[Column]) -> bool:
    return len(table.rows_by(labels)) == table.height


def telling_apart(table: Table, labels: Sequence[Column], others: Iterable[Column]) -> list[Column]:
    """Those of the other columns that split rows which the labels so far leave together."""
    added: list[Column] = []
    for column in others:
        if len(table.rows_by([*labels, *added, column])) > len(table.rows_by([*labels, *added])):
            added.append(column)
    return added


def set_labels(table: Table, labels: Sequence[Column]) -> Table:
    """The table with these as its only labels, in front."""
    others = (
        replace(column, role=Role.DETAIL, is_hidden=True) if column.role == Role.LABEL else column
        for column in table.columns
        if column.name not in _names(labels)
    )
    chosen = (replace(column.with_role(Role.LABEL), is_hidden=False) for column in labels)
    return replace(table.with_columns([*chosen, *others]), has_chosen_labels=True)


def apply_declared(table: Table, options: Options) -> Table:
    """``:labels:``. Inherited ones that do not fit this table only declare settings."""
    with options.using(o.LABELS) as names:
        if options.value(o.LABELS).is_inherited:
            found = [lookup.matching_columns(table, name) for name in names]
            labels = [column for columns in found for column in columns]
            texts = filter(_is_text, table.shown) if o.PIVOT not in options else ()
            lacking = telling_apart(table, labels, texts)
            only_runs = (hints.numbers_runs(c) or hints.success_condition(c) for c in lacking)
            if all(found) and lacking and all(only_runs) and o.RUNS in options:
                reason = "the default labels may leave out only what tells runs apart"
                raise _ask_for_labels(reason, _names(lacking), labels)
            if lacking or not all(found):
                return table
        return set_labels(table, lookup.find_columns(table, names)) if names else table


def _ask_for_labels(reason: str, subjects: Iterable[str], labels: Iterable[Column]) -> Question:
    answer = ", ".join(quote(column.name) for column in labels)
    return Question(Doubt(Topic.ROLE, reason, name, "labels", answer) for name in subjects)


def ask_to_regroup(table: Table, options: Options) -> None:
    """``:labels:`` moves no row, so suggest ``:rows: *`` with it if that would join its groups."""
    order = [row for rows in table.groups().values() for row in rows]
    if order != sorted(order) and o.ROWS not in options and o.SORT not in options:
        reason, first = "rows of one group lie apart", table.labels[0].name
        raise Question([Doubt(Topic.ROLE, reason, first, "rows", "*")])


def _assuming_hints(table: Table) -> Table:
    """The table as it would be if every hint about a role were right."""
    return table.updated(
        column.with_role(doubt.role)
        for column in table.columns
        for doubt in column.doubts
        if doubt.topic == Topic.ROLE and doubt.role and column.role == Role.RESULT
    )


def _confirmed(table: Table, choose: Callable[[Table], list[Column]]) -> list[Column]:
    """The labels that ``choose`` finds, provided that the hints would not change them."""
    found, hinted = choose(table), choose(_assuming_hints(table))
    if differing := sorted(set(_names(found)) ^ set(_names(hinted))):
        raise _ask_for_labels("a column may or may not name the rows", differing, hinted)
    return found


# The labels that files and tools give


def label_files(table: Table, options: Options) -> Table:
    """Make labels of a tool's settings and of the files' names, as far as rows need them."""
    if not table.file_labels:
        return table
    fields = [name for name in table.file_labels if name not in (FILE, PATH)]
    file = table.column(FILE) if FILE in table.file_labels else None
    is_listed = bool(file and file.role == Role.LABEL)
    if file and not file.varies and not is_listed and _has_own_labels(table, fields):
        table = table.with_columns(c for c in table.columns if c is not file)
        file, table = None, replace(table, file_labels=tuple(fields))
    if not table.file_labels and not table.is_declared:
        return table
    others = [c for c in table.shown if c.name not in table.file_labels and not c.is_numeric]
    others += map(table.column, fields)
    is_baseline = bool(file and file.varies) and any(
        lookup.matching_cells([table.column(FILE)], x) and not lookup.matching_cells(others, x)
        for x in options[o.BASELINE].names
    )
    outer = fields + [FILE] * (is_baseline or (is_listed and table.is_declared))
    if table.is_declared:
        inner = _needed_settings(table, outer)
    else:
        has_rows = not _is_unique(table, [table.column(name) for name in table.file_labels])
        is_named = not fields and (is_listed or not table.columns[0].is_numeric)
        inner = _first_label(table) if has_rows or is_named else []
        if is_baseline and _is_name_of_file(table, inner):
            inner = []
    if file and FILE not in outer and not _parts_files(table, inner + outer, FILE):
        outer = [*outer, FILE]
    if PATH in table.file_labels and not _parts_files(table, inner + outer, PATH):
        inner = [PATH, *inner]
    if table.is_declared and not inner + outer:
        inner = _names(c for c in table.settings if not c.is_hidden)[:_SETTINGS_OF_A_LONE_ROW]
    table = _with_file_labels(table, inner + outer, shows_file=not table.is_declared and not fields)
    if table.is_declared or outer:
        table = replace(_grouped(table, inner), is_suite=table.is_suite and not outer)
    return _with_repeats_numbered(table) if table.is_declared and o.RUNS not in options else table


def _is_name_of_file(table: Table, names: list[str]) -> bool:
    """Whether these columns only say which file a row is from, as ``engine`` may."""
    labels, file = [table.column(name) for name in names], [table.column(FILE)]
    return not telling_apart(table, labels, file) and not telling_apart(table, file, labels)


def _has_own_labels(table: Table, fields: list[str]) -> bool:
    """False for a lone record of nothing but results, which is named after its file."""
    if table.is_declared:
        own = [c for c in (*table.labels, *table.settings) if c.name != FILE and not c.is_hidden]
        return bool(own or fields)
    return table.height > 1 or bool(_first_label(table))


def _needed_settings(table: Table, outer: list[str]) -> list[str]:
    """A tool's labels, and each setting that tells further rows apart, in the tool's order."""
    labels = [c for c in table.labels if c.name not in table.file_labels]
    settings = [c for c in table.settings if c.name not in table.file_labels]
    known = [*labels, *map(table.column, outer)]
    added = telling_apart(table, known, (c for c in settings if not c.is_hidden))
    # A parameter that is part of a benchmark's name is hidden, unless only it tells rows apart.
    files = [table.column(name) for name in table.file_labels]
    added += telling_apart(table, [*known, *added, *files], settings)
    names = _names(labels + added)
    return [c.name for c in table.columns if c.name in names or c.follows in names]


def _first_label(table: Table) -> list[str]:
    """The first column that holds no fractions or spreads."""
    for column in table.shown:
        is_measured = any(q.value % 1 or q.spread is not None for q in column.quantities)
        is_name = not column.is_numeric or (column is table.columns[0] and not is_measured)
        if is_name and column.name not in table.file_labels:
            return [column.name]
    return []


def _parts_files(table: Table, names: list[str], file: str) -> bool:
    """Whether rows with the same labels are all from one file."""
    labels = [table.column(name) for name in names]
    return bool(labels) and not telling_apart(table, labels, [table.column(file)])


def _with_file_labels(table: Table, names: list[str], *, shows_file: bool) -> Table:
    """The table with these labels. A setting is shown if it varies and no label says the same."""
    labels = [replace(table.column(name), role=Role.LABEL, is_hidden=False) for name in names]
    said = [table.keys([label]) for label in labels]

    def unchosen(column: Column) -> Column:
        if column.name in table.file_labels:
            is_shown = shows_file and column.name == FILE
            return replace(column, role=Role.SETTING, is_hidden=not is_shown)
        is_idle = column.role == Role.SETTING and (
            not column.varies or table.keys([column]) in said
        )
        return replace(column, is_hidden=True) if is_idle else column

    others = [unchosen(column) for column in table.columns if column.name not in names]
    others.sort(key=lambda column: column.role != Role.SETTING or column.is_hidden)
    return table.with_columns([*labels, *others])


def _grouped(table: Table, names: list[str]) -> Table:
    """The table with the rows that share their first labels together, and commits by date."""
    labels = [table.column(name) for name in names]
    dates = [column for column in labels if column.follows]
    history = {name for column in dates for name in (column.name, column.follows)}
    first_seen: dict[tuple[str, ...], int] = {}
    places = [
        [first_seen.setdefault(key[: depth + 1], row) for depth in range(len(key))]
        for row, key in enumerate(table.keys([c for c in labels if c.name not in history]))
    ]
    times = table.keys(dates)
    return table.take(sorted(range(table.height), key=lambda row: (places[row], times[row])))


def _with_repeats_numbered(table: Table) -> Table:
    """A further label, ``Run``, if a tool was run more than once with the same settings."""
    if _is_unique(table, table.labels) or "Run" in _names(table.columns):
        return table
    seen: Counter[tuple[str, ...]] = Counter()
    cells = []
    for key in table.keys(table.labels):
        seen[key] += 1
        cells.append(parse_cell(str(seen[key])))
    at, run = len(table.labels), Column("Run", tuple(cells), Role.LABEL, is_repeat=True)
    return replace(table, columns=(*table.columns[:at], run, *table.columns[at:]), is_suite=True)


# The labels of a table that has none of its own


def apply_default(table: Table, *, is_computed: bool) -> Table:
    """Name the rows by the first column, and by as many texts and settings as it takes."""
    if table.has_chosen_labels and table.labels:
        return table
    labelled = _with_default_labels(table)
    if is_computed and _is_unique(labelled, labelled.labels):
        _confirmed(table, lambda each: [*chain(*_with_default_labels(each).split_labels())])
    return labelled


def _with_default_labels(table: Table) -> Table:
    first, given = table.columns[0], table.labels
    texts = [column for column in table.shown if _is_text(column) and column.role != Role.LABEL]
    is_in_page = any(cell.markup for cell in first.cells)
    is_no_name = _looks_measured(first) or first.is_hidden or first.role == Role.DETAIL
    if given:
        known = given if is_no_name or first.role == Role.LABEL else [first, *given]
        # The last label that a reader gives names the file, and files are what compete.
        at, added = min(1, len(known) - 1), telling_apart(table, known, (*texts, *table.settings))
        table = set_labels(table, [*known[:at], *added, *known[at:]])
        groups = table.rows_by(table.labels[:-1]).values()
        return table.take([row for rows in groups for row in rows]) if added else table
    labels = [texts[0] if texts and is_no_name and not is_in_page else first]
    for column in texts:
        if column is not labels[0] and not _is_unique(table, labels):
            labels.append(column)
    if is_in_page and len(labels) > 1:  # A group's name is often typed only on its first row.
        labels[0] = _filled_down(labels[0])
    return _with_settings_as_labels(table, labels)


def _with_settings_as_labels(table: Table, labels: Sequence[Column]) -> Table:
    settings = telling_apart(table, labels, table.settings)
    table = set_labels(table, [*labels, *settings])
    # Engines compete at each batch size, and not the batch sizes of each engine.
    has_rivals = settings and _is_text(labels[-1]) and labels[-1].varies
    return replace(table, rival_labels=(len(labels) - 1,)) if has_rivals else table


def _filled_down(column: Column) -> Column:
    cells: list[Cell] = []
    for cell in column.cells:
        cells.append(cells[-1] if cells and not cell.text else cell)
    return column.with_cells(cells)


def require_unique(table: Table, options: Options) -> Table:
    """Ask for further labels, or for ``:runs:``, if two rows have the same name."""
    if not (repeats := [rows[1] for rows in table.rows_by(table.labels).values() if rows[1:]]):
        return table
    reason, name = "two rows have the same name", table.row_name(repeats[0])
    hinted = _assuming_hints(table)
    results = [c for c in hinted.results if not c.is_derived and not c.measure]
    whole = [column for column in results[:-1] if not _looks_measured(column)]
    others = [c for c in hinted.shown if _is_text(c) and not hints.numbers_runs(c)]
    groups = list(table.rows_by(table.labels).values())
    others += hinted.settings + [c for c in whole if hints.varies_like_setting(c, groups)]
    if added := telling_apart(table, table.labels, others):
        *outer, last = table.labels
        # Engines compete at each batch size, unless each step is compared with the one before.
        has_rivals = _is_text(last) and options.text(o.BASELINE).lower() != "previous"
        labels = [*outer, *added, last] if has_rivals else [*outer, last, *added]
        raise _ask_for_labels(reason, [name], labels)
    if results and (table.is_declared or not table.summaries):
        names = ", ".join(quote(column.name) for column in hinted.main_results)
        raise Question([Doubt(Topic.ROLE, reason, name, "runs", names)])
    remedy = "rename one, or name all the columns that tell rows apart in :labels:"
    raise error(f'two rows are named "{name}"', remedy, table.labels[-1].cells[repeats[0]])


# The labels of runs and of a pivot


def keys_of_runs(table: Table, measured: Sequence[Column]) -> list[Column]:
    """The columns in which the rows that ``:runs:`` merges agree: all texts and settings."""
    if table.has_chosen_labels:
        return table.labels

    def choose(table: Table) -> list[Column]:
        others = [c for c in table.columns if c.name not in _names(measured) and not c.is_repeat]
        if any(column.is_repeat for column in table.columns):  # Then each run may have a file.
            others = [c for c in others if c.name not in table.file_labels or c.role == Role.LABEL]
        keys = [c for c in others if c.role == Role.LABEL or _is_text(c)]
        settings = telling_apart(table, keys, (c for c in others if c.role == Role.SETTING))
        keys = [*keys[:-1], *settings, *keys[-1:]]
        return keys or [c for c in others if c.role != Role.DETAIL][:1] or others[:1]

    keys = _confirmed(table, choose)
    if table.is_declared:
        return keys
    if counters := [c for c in keys if c.role != Role.LABEL and hints.numbers_runs(c) and keys[1:]]:
        others = (column for column in keys if column.name not in _names(counters))
        raise _ask_for_labels("a column may only number the runs", _names(counters), others)
    groups = list(table.rows_by(keys).values())
    others = (c for c in _assuming_hints(table).columns if c.name not in _names([*measured, *keys]))
    others = (c for c in others if c.role != Role.DETAIL or hints.numbers_runs(c))
    if swept := [column for column in others if hints.varies_like_setting(column, groups)]:
        reason = "rows would be averaged although they differ in what may be a setting"
        raise _ask_for_labels(reason, _names(swept), [*keys[:-1], *swept, *keys[-1:]])
    return keys


def label_merged_runs(table: Table, keys: Sequence[str]) -> Table:
    """Label the merged rows, if the first column is not what their runs had in common."""
    if not keys or table.labels or table.columns[0].name in keys:
        return table
    texts = [c for c in table.columns if c.name in keys and c.role != Role.SETTING]
    table = _with_settings_as_labels(table, texts or [table.column(keys[0])])
    return replace(table, has_chosen_labels=False)


def keys_of_pivot(table: Table, values: Sequence[Column], key: Column) -> list[Column]:
    """The columns that name the rows once ``key`` has become columns."""

    def choose(table: Table) -> list[Column]:
        others = [c for c in table.columns if c.name not in _names([*values, key])]
        labels = [column for column in others if column.role == Role.LABEL]
        if labels and table.has_chosen_labels:
            return labels
        settings = [column for column in others if column.role == Role.SETTING]
        if labels and key.role == Role.LABEL:
            rest = [c for c in others if c.role != Role.LABEL and not c.is_hidden and _is_text(c)]
            labels += telling_apart(table, [*labels, key], [*rest, *settings])
        else:
            # A tool's own name for a benchmark holds all its parameters, the key among them.
            is_parameter = key.role == Role.SETTING and key.is_hidden
            candidates = (is_parameter and settings) or sorted(others, key=_unlike_a_label)
            if not candidates:
                raise error("no column is left to name the rows", "add one, or do without :pivot:")
            plain = [column for column in candidates if not _looks_measured(column)]
            labels = (
                telling_apart(table, [key], plain) or telling_apart(table, [key], candidates)[:1]
            )
            labels = labels or candidates[:1]
        # A result at batch 8 must not stand beside one at batch 16, unless each tool has its own.
        shown = (c for c in settings if not c.is_hidden and telling_apart(table, [key], [c]))
        return labels + telling_apart(table, labels, shown)

    return _confirmed(table, choose)


def _unlike_a_label(column: Column) -> tuple[bool, ...]:
    return _looks_measured(column), not _is_text(column), column.role != Role.SETTING
