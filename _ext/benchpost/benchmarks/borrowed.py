"""Charts ``:from:`` a named table, which may stand on any page.

As with ``{bench}``, a page whose table is read later, or has changed, is read once more. A chart's
problems are reported only then, when they are known to be real.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.logging import suppress_logging
from sphinx.util.nodes import make_refnode

from benchpost.benchmarks import caption, lookup, store
from benchpost.benchmarks.chart_node import chart_node
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import Option
from benchpost.benchmarks.role import reread
from benchpost.benchmarks.steps.reshape import filtered
from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.core.state import PageStore
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.directive import BenchmarkDirective
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options
    from benchpost.util.problems import Problem

    _Index = Callable[[], dict[str, list[tuple[str, store.Benchmark]]]]

_WAITING = "benchpost_waiting_charts"


@dataclass(frozen=True)
class _Source:
    docname: str = ""
    benchmark: store.Benchmark | None = None
    problem: Problem | None = None


@dataclass(frozen=True)
class _Use:
    name: str
    source: _Source
    problem: Problem | None


class _Uses(PageStore[list[_Use]]):
    name = "benchpost-charts"

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: addnodes.pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        return make_refnode(builder, fromdocname, node["table_page"], target, contnode)


@dataclass(frozen=True)
class _Waiting:
    directive: BenchmarkDirective
    figure: nodes.figure
    notes: nodes.container
    options: Options


def postpone(
    directive: BenchmarkDirective, figure: nodes.figure, notes: nodes.container, options: Options
) -> None:
    """Have the figure drawn when the whole page has been parsed."""
    page = directive.env.current_document
    page[_WAITING] = [*(page.get(_WAITING) or ()), _Waiting(directive, figure, notes, options)]


def _source(docname: str, written: str, index: _Index) -> _Source:
    """The table of that name: the page's own, else the original of those that agree."""
    name = nodes.fully_normalize_name(written)
    owners = [(page, found) for page, found in index().get(name, ()) if not found.is_borrowed]
    owners = [owner for owner in owners if owner[0] == docname] or owners
    if not owners:
        names = (n for n, [(_, b), *_] in index().items() if n == b.name and not b.is_borrowed)
        return _Source(problem=lookup.unknown("benchmark", written, names).problem)
    (page, first), *others = owners
    for other_page, other in others:
        if first.table and other.table and _numbers(first.table) != _numbers(other.table):
            message = f'"{page}" and "{other_page}" have different tables named "{name}"'
            return _Source(problem=error(message, f'say which, as in "{page}:{name}"').problem)
    return _Source(page, first)


def _numbers(table: Table) -> list[list[float | None]]:
    """What a translation of a table has in common with it."""
    return [
        [x.quantity.value if x.quantity else None for x in column.cells] for column in table.results
    ]


class DrawBorrowedCharts(SphinxTransform):
    default_priority = pipeline.DRAW_CHARTS

    def apply(self, **kwargs: object) -> None:
        index = cache(lambda: store.by_name(self.env))
        for waiting in self.env.current_document.get(_WAITING) or ():
            option = waiting.options["from"]
            source = _source(self.env.docname, option.text, index)
            problem = source.problem and replace(source.problem, line=option.line)
            try:
                self.fill(waiting, source)
            except InputError as failure:
                problem = failure.problem
            use = _Use(option.text, source, problem and waiting.directive.located(problem))
            _Uses.of(self.env).setdefault(self.env.docname, []).append(use)

    def fill(self, waiting: _Waiting, source: _Source) -> None:
        """Put the chart in the figure, or else the table."""
        directive, figure, options = waiting.directive, waiting.figure, waiting.options
        # A table that has an error is reported where it stands.
        if not source.benchmark or not (table := source.benchmark.table):
            figure.insert(0, directive.typed(f":from: {options['from'].text}"))
            return
        words = directive.words
        link = addnodes.pending_xref(refdomain=_Uses.name, reftype="table", refexplicit=True)
        link.attributes |= {"table_page": source.docname, "reftarget": source.benchmark.id}
        link += nodes.inline("", words["data"])
        classes = ["bp-chart-source", "bp-web-only"]
        waiting.notes.append(nodes.paragraph("", "", link, classes=classes))
        try:
            with options.get("filter", Option("")).blamed() as text:
                table = replace(filtered(table, text), footers=()) if text else table
            self.let_be_quoted(figure, table)
            chart = chart_node(self.env, table, options, words)
        except InputError:
            figure.insert(0, directive.table_node(_without_markup(table)))
            raise
        figure.insert(0, chart)
        provenance, markup = source.benchmark.provenance, directive.markup
        waiting.notes[:0] = list(caption.details(chart["sentences"], {}, provenance, words, markup))

    def let_be_quoted(self, figure: nodes.figure, table: Table) -> None:
        page = store.Benchmarks.of(self.env)[self.env.docname]
        page[:] = [replace(b, table=table) if b.id and b.id in figure["ids"] else b for b in page]


def _without_markup(table: Table) -> Table:
    """A cell's links and footnotes belong to the page that it was typed on."""
    return table.with_columns(
        replace(
            column,
            cells=tuple(replace(cell, markup="") for cell in column.cells),
            heading=column.heading and replace(column.heading, markup=""),
        )
        for column in table.columns
    )


def _reread_stale_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    index = cache(lambda: store.by_name(env))
    stale = [
        docname
        for docname, uses in sorted(_Uses.of(env).items())
        if any(use.source != _source(docname, use.name, index) for use in uses)
    ]
    with suppress_logging():  # This build has given each page's warnings already.
        for docname in stale:
            reread(app, docname)
    for _, uses in sorted(_Uses.of(env).items()):
        for problem in filter(None, (use.problem for use in uses)):
            report(env, problem)
    return []  # The ledger has them written, unless they are withheld by then.


def register(app: Sphinx) -> None:
    app.add_domain(_Uses)
    app.add_transform(DrawBorrowedCharts)
    pipeline.REREAD_CHARTING_PAGES.connect(app, _reread_stale_pages)
