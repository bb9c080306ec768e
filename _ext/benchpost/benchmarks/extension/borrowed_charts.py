"""Charts ``:from:`` a named table of any page.

A page whose chart draws on a table that is read later, or has changed, is read once more. Problems
are reported only then, when they are known to be real.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.compute.layout import filter_rows
from benchpost.benchmarks.extension import store
from benchpost.benchmarks.extension.markup import caption_details, typed_block
from benchpost.benchmarks.extension.roles import link_to_table
from benchpost.benchmarks.extension.table import table_node
from benchpost.benchmarks.extension.website import chart_node
from benchpost.benchmarks.model import Topic, error
from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.core.state import PageStore
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.extension.directives import ChartDirective
    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem

_WAITING = "benchpost_waiting_charts"


@dataclass(frozen=True)
class _Source:
    docname: str = ""
    benchmark: store.Benchmark | None = None
    problem: Problem | None = None


@dataclass(frozen=True)
class _ChartUse:
    name: str
    source: _Source
    problem: Problem | None


class _Uses(PageStore[list[_ChartUse]]):
    name = "benchpost-borrowed-charts"


def postpone(directive: ChartDirective, figure: nodes.figure, notes: nodes.container) -> None:
    """Have the figure drawn when the whole page has been parsed."""
    page = directive.env.current_document
    page[_WAITING] = [*(page.get(_WAITING) or ()), (directive, figure, notes)]


def _source(docname: str, written: str, index: store.Index) -> _Source:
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
        index = store.lazy_index(self.env)
        for directive, figure, notes in self.env.current_document.get(_WAITING) or ():
            value = directive.settings.value(o.FROM)
            source = _source(self.env.docname, value.text, index)
            problem = source.problem and replace(source.problem, line=value.line)
            try:
                _fill(directive, figure, notes, source)
            except InputError as failure:
                problem = failure.problem
            use = _ChartUse(value.text, source, problem and directive.located(problem))
            _Uses.of(self.env).setdefault(self.env.docname, []).append(use)


def _fill(
    directive: ChartDirective, figure: nodes.figure, notes: nodes.container, source: _Source
) -> None:
    """Put the chart in the figure, or else the table."""
    env, options, words = directive.env, directive.settings, directive.words
    # A table that has an error is reported where it stands.
    if not source.benchmark or not (table := source.benchmark.table):
        figure.insert(0, typed_block(f":from: {options.text(o.FROM)}"))
        return
    link = link_to_table(source.docname, source.benchmark.id, words["data"])
    notes += nodes.paragraph("", "", link, classes=["bp-chart-source", "bp-web-only"])
    try:
        with options.using(o.FILTER) as conditions:
            if directive.options.get("filter"):  # A default one has been applied to the table.
                table = _filtered(table, conditions)
        page = store.Benchmarks.of(env)[env.docname]  # So that the chart can be quoted.
        page[:] = [replace(b, table=table) if b.id and b.id in figure["ids"] else b for b in page]
        node = chart_node(env, table, options, words)
    except InputError:
        figure.insert(0, table_node(_without_markup(table), directive.markup, words))
        raise
    figure.insert(0, node)
    provenance = source.benchmark.provenance
    notes[:0] = list(caption_details(node["sentences"], {}, provenance, words, directive.markup))


def _filtered(table: Table, conditions: list[o.Declaration]) -> Table:
    """Some rows of a finished table, without its summaries or the doubts about other rows."""
    table = filter_rows(table, conditions)
    names = {text for key in table.keys(table.labels) for text in key}
    doubts = tuple(x for x in table.doubts if x.topic != Topic.TOTAL or x.subject in names)
    return replace(table, footers=(), doubts=doubts)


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


def _reread_charting_pages(app: Sphinx, env: BuildEnvironment) -> None:
    index = store.lazy_index(env)
    stale = {
        docname
        for docname, uses in _Uses.of(env).items()
        for use in uses
        if use.source != _source(docname, use.name, index)
    }
    store.reread(app, stale)
    for _, uses in sorted(_Uses.of(env).items()):
        for use in uses:
            if use.problem:
                report(env, use.problem)


def register(app: Sphinx) -> None:
    app.add_domain(_Uses)
    app.add_transform(DrawBorrowedCharts)
    pipeline.REREAD_CHARTING_PAGES.connect(app, _reread_charting_pages)
