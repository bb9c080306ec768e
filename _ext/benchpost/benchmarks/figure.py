"""The ``{benchmark-chart}`` directive: a chart as a numbered figure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.benchmarks import borrowed, caption
from benchpost.benchmarks.directive import AnyOption, BenchmarkDirective
from benchpost.benchmarks.options import CHART, NAMES, Option
from benchpost.core.nodes import details, summary
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_WITH_FROM = ("from", "name", "class", "filter", "notes", *CHART)


class ChartDirective(BenchmarkDirective):
    option_spec = AnyOption.of((*NAMES, "from"))

    def content_nodes(self) -> list[nodes.Element]:
        self.settings.setdefault("chart", Option("bar"))
        figure = nodes.figure(classes=self.classes())
        self.set_source_info(figure)
        if title := self.title():
            figure += nodes.caption(title.rawsource, "", *title.children)
            self.set_source_info(figure[0])
        return self.borrowing(figure) if "from" in self.settings else self.with_own_data(figure)

    def with_own_data(self, figure: nodes.figure) -> list[nodes.Element]:
        """The figure with its table folded beneath it, or in its place if there is no chart."""
        table, is_sound = self.results()
        csv_path = self.record(figure, table, is_sound=is_sound)
        node = self.table_node(table)
        if not table:
            figure.insert(0, node)
            return [figure]
        chart = self.chart(table) if is_sound else []
        figure.insert(0, chart or node)
        sentences = chart[0]["sentences"] if chart else []
        lines = caption.details(sentences, *self.provenance(table), self.words, self.markup)
        notes, below_table = self.own_notes(), self.table_notes(table, csv_path)
        notes[:0] = list(lines)
        if not chart:
            return [figure, notes, below_table]
        fold = details(classes=["bp-chart-data", "bp-web-only"])
        fold += [summary("", self.words["data"]), node, below_table]
        return [figure, notes, fold]

    def borrowing(self, figure: nodes.figure) -> list[nodes.Element]:
        """The figure, to be drawn once the page's own tables are known."""
        written = [name for name in self.options if name in NAMES and name not in _WITH_FROM]
        for name in written:
            message = f":{name}: has no effect beside :from:"
            remedy = "move it to the table, or give the chart its own data"
            self.warn(Problem(Kind.BENCHMARK, message, remedy, self.own[name].line))
        if any(map(str.strip, self.content)):
            message = "there is both :from: and a table in the body"
            self.warn(Problem(Kind.BENCHMARK, message, "keep one of them"))
        self.record(figure, None, is_sound=False)
        options = {name: self.settings[name] for name in _WITH_FROM if name in self.settings}
        if "filter" not in self.options:  # The page's default has been applied to the table.
            options.pop("filter", None)
        notes = self.own_notes()
        borrowed.postpone(self, figure, notes, options)
        return [figure, notes]


def register(app: Sphinx) -> None:
    app.add_directive("benchmark-chart", ChartDirective)
