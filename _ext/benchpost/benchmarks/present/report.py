"""What ``benchpost results`` prints: a table as Benchpost understands it, without a site."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks import options as o
from benchpost.benchmarks.describe import hints
from benchpost.benchmarks.model import FILE, Cell, Doubt, Role, Topic, direction_of
from benchpost.benchmarks.pipeline import follow_hints
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.read.data import load
from benchpost.benchmarks.rounding import style_of
from benchpost.util.console import terminal_width
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Options
    from benchpost.benchmarks.read.data import Project
    from benchpost.util.problems import Problem

_WORDS = legend.words_for("en")


@dataclass(frozen=True)
class Report:
    table: Table
    options: Options
    """All that a directive needs in order to show the same."""
    guesses: Sequence[Doubt]
    warnings: Sequence[Problem]


def make_report(project: Project, options: Options) -> Report:
    """Read the data and follow every hint. Several items are compared with the first."""
    is_compared = len(options[o.DATA]) > 1 and not any(x in options for x in (o.BASELINE, o.LABELS))
    is_compared &= o.PIVOT not in options
    # With a baseline, every listed folder is a label, and a history is read whole.
    read = load(project, _with(options, baseline="first") if is_compared else options)
    if is_compared and read.file_labels[-1:] == (FILE,) and read.column(FILE).varies:
        options = _with(options, baseline=o.quote(read.column(FILE).cells[0].text))
    if o.BASELINE in options and o.COMPARE not in options:
        options = _with(options, compare="change")

    def attempt(options: Options, guesses: Sequence[Doubt]) -> Report:
        outcome = follow_hints(read, options, lambda options: load(project, options))
        if not outcome.table:
            raise outcome.failure or AssertionError
        return Report(outcome.table, outcome.options, [*guesses, *outcome.doubts], outcome.warnings)

    read = load(project, options) if is_compared and o.BASELINE not in options else read
    report = attempt(options, [])
    if o.BETTER not in options and (guesses := _guess_directions(report.table)):
        with suppress(InputError):  # As where the rows of a column differ in kind.
            report = attempt(report.options.with_answers(guesses), [*report.guesses, *guesses])
    if is_compared and o.SUMMARY not in options and _has_geomean(report.table):
        with suppress(InputError):  # As where no benchmark has a result in every file.
            names = ", ".join(o.quote(c.name) for c in report.table.shown if c.comparison)
            report = attempt(_with(report.options, summary=f"geomean of {names}"), report.guesses)
    return report


def _with(options: Options, **texts: str) -> Options:
    return options.overridden({name: o.Value(text) for name, text in texts.items()})


def _guess_directions(table: Table) -> list[Doubt]:
    guesses = []
    for column in table.results if not table.is_declared else ():
        name, is_open = column.measure or column.name, not direction_of(column.cells)
        way = hints.likely_direction(name, column.quantities[0].unit)
        if doubts := [doubt for doubt in column.doubts if doubt.topic in (Topic.ROLE, Topic.UNIT)]:
            guesses += doubts
        elif way and is_open and len(column.dimensions) == 1:
            answer = f"{o.quote(name)} = {way.name.lower()}"
            guesses.append(
                Doubt(Topic.DIRECTION, "a name suggests a direction", name, "better", answer)
            )
    return guesses


def _has_geomean(table: Table) -> bool:
    """Whether several benchmarks are compared, and all rows of a column by one direction."""
    compared = [column for column in table.shown if column.comparison]
    ways = [{x.better for x in table.source_of(c).cells if x.quantity} for c in compared]
    is_alike = all(c.holds_ratios for c in compared) and all(len(each) == 1 for each in ways)
    return bool(compared) and is_alike and len(table.groups()) > 1


def _notices(report: Report) -> Iterator[str]:
    """What was left out or hidden."""
    table = report.table
    yield from table.notices
    if table.dropped:
        yield f"left out the columns {', '.join(table.dropped)}"
    if o.FILTER in report.options:
        yield f"kept only the rows with {report.options.text(o.FILTER)}"
    hidden = (c.name for c in table.columns if c.is_hidden and not c.comparison)
    if names := [name for name in hidden if name not in table.file_labels]:
        yield f"shown only if --columns names them: {', '.join(names)}"


def _schema(column: Column) -> dict[str, str]:
    ways = {cell.better.name.lower() for cell in column.cells if cell.better and cell.quantity}
    is_directed = column.role in (Role.RESULT, Role.DETAIL)
    units = {q.unit.symbol for q in column.quantities if column.role != Role.LABEL}
    unit = style_of(column).unit if units else None
    is_text = column.role == Role.RESULT and not column.is_numeric
    return {
        "name": column.name,
        "role": "text" if is_text else column.role.name.lower(),
        "unit": unit.symbol if unit else ", ".join(sorted(units - {""})),
        "better": ("by row" if len(ways) > 1 else "".join(ways)) if is_directed else "",
    }


def _texts(column: Column, cells: Sequence[Cell], *, is_markdown: bool) -> Iterator[str]:
    style, escape = style_of(column), _escaped if is_markdown else str
    for cell in cells:
        if not cell.quantity or column.role == Role.LABEL:
            yield escape(cell.text)
            continue
        text = escape(style.written(cell.quantity).text(has_spread=True))
        if cell.is_best:
            text = f"**{text}**" if is_markdown else f"* {text}"
        yield f"{text}{cell.marks} {escape(cell.remark)}".rstrip()


def _escaped(text: str) -> str:
    """Text that stays text in GitHub's Markdown, and mentions nobody."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text).replace("@", "@\N{WORD JOINER}")


def _grid(table: Table, *, is_markdown: bool) -> tuple[list[list[str]], list[bool]]:
    """The header and the rows, and for each column whether it holds numbers."""
    columns, arrows, grid = table.exported, legend.arrows(table)[0], []
    for column in columns:
        arrow = arrows[column.name].value if column.name in arrows else ""
        is_unclear = column.comparison and not column.group and len(table.results) > 1
        source = f"of {table.source_of(column).title}" if is_unclear else ""
        title = Cell(" ".join(filter(None, [column.group, column.title, source, arrow])))
        feet = [
            Cell(legend.footer_name(table, footer, _WORDS))
            if column is columns[0]
            else footer.cells.get(column.name, Cell())
            for footer in table.footers
        ]
        grid.append(list(_texts(column, [title, *column.cells, *feet], is_markdown=is_markdown)))
    is_number = [column.is_numeric and column.role != Role.LABEL for column in columns]
    return [list(row) for row in zip(*grid, strict=True)], is_number


def _aligned(rows: list[list[str]], is_number: Sequence[bool]) -> Iterator[list[str]]:
    widths = [max(3, *map(terminal_width, texts)) for texts in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, is_number, strict=True)
        yield [
            (x.rjust if is_right else x.ljust)(w - terminal_width(x) + len(x))
            for x, w, is_right in cells
        ]


def _sentences(table: Table) -> list[str]:
    provenance = " · ".join(f"{_WORDS[key]}: {text}" for key, text in table.provenance.items())
    parts = (legend.reading(table, _WORDS), legend.notes(table, _WORDS), [provenance])
    return [line for part in parts if (line := " ".join(part))]


def as_text(report: Report) -> str:
    table = report.table
    schemas = [_schema(column) for column in table.shown]
    described = [["Column", "Role", "Unit", "Better"], *([*each.values()] for each in schemas)]
    blocks = [
        ["  ".join(row).rstrip() for row in _aligned(*_grid(table, is_markdown=False))],
        [line.replace("highlighted", "marked *") for line in _sentences(table)],
        [
            f"Reader: {table.reader}",
            *("  ".join(x).rstrip() for x in _aligned(described, [False] * 4)),
        ],
        [f"{notice[0].upper()}{notice[1:]}." for notice in _notices(report)],
    ]
    if lines := report.options.lines_for(report.guesses):
        blocks.append(["Guessed from names, for you to confirm:", *(f"  {line}" for line in lines)])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def as_markdown(report: Report) -> str:
    rows, is_number = _grid(report.table, is_markdown=True)
    header, *body = _aligned(rows, is_number)
    rule = [
        "-" * (terminal_width(x) - 1) + "-:"[right]
        for x, right in zip(header, is_number, strict=True)
    ]
    notes = [*_sentences(report.table), *(f"{x[0].upper()}{x[1:]}." for x in report.table.notices)]
    if lines := report.options.lines_for(report.guesses):
        notes.append(f"Guessed from names, to be confirmed: {'; '.join(lines)}")
    table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
    return "\n\n".join([table, *map(_escaped, notes)]) + "\n"


def as_json(report: Report) -> str:
    table = report.table

    def value(column: Column, cell: Cell) -> object:
        if column.role == Role.LABEL or not cell.quantity:
            return cell.text
        unit = style_of(column).unit
        quantity = cell.quantity.to(unit) if unit else cell.quantity
        return {
            "value": quantity.value,
            "unit": quantity.unit.symbol,
            "spread": quantity.spread,
            "runs": quantity.runs,
            "best": cell.is_best,
            "noise": cell.is_noise,
            "partial": cell.is_partial,
        }

    columns = table.exported
    content = {
        "reader": table.reader,
        "provenance": dict(table.provenance),
        "options": {
            name: report.options.text(x) for name, x in o.OPTIONS.items() if x in report.options
        },
        "guesses": [
            {"option": x.option, "value": x.answer, "reason": x.reason} for x in report.guesses
        ],
        "notices": list(_notices(report)),
        "columns": [_schema(column) for column in columns],
        "rows": [{c.name: value(c, c.cells[row]) for c in columns} for row in range(table.height)],
        "summary": {
            legend.footer_name(table, footer, _WORDS): {
                name: value(table.column(name), cell) for name, cell in footer.cells.items()
            }
            for footer in table.footers
        },
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def as_directive(report: Report) -> str:
    """A comment on each guess, and the directive. MyST warns of comments among its options."""
    comments = [f'% Guessed, so confirm: "{x.answer}" in :{x.option}:' for x in report.guesses]
    lines = [report.options.line_of(x) for x in o.OPTIONS.values() if x in report.options]
    return "\n".join([*dict.fromkeys(comments), ":::{benchmark} Results", *lines, ":::", ""])


FORMATS = {"text": as_text, "markdown": as_markdown, "json": as_json, "directive": as_directive}
