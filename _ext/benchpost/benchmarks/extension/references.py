"""What refers to a named table on any page: the ``{bench}`` role, and charts ``:from:`` a table.

Sphinx copies headings and captions into tables of contents, labels and listings while it reads
a page, so a quoted number has to be in the text by then. A page that refers to a table which is
read later, or which has changed, is therefore read once more. Problems are reported only then,
when they are known to be real.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole
from sphinx.util.logging import suppress_logging
from sphinx.util.nodes import make_refnode

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.compute.layout import filter_rows
from benchpost.benchmarks.extension import store
from benchpost.benchmarks.extension.markup import caption_details, typed_block
from benchpost.benchmarks.extension.table import table_node, verdict_classes
from benchpost.benchmarks.extension.website import cell_id, chart_node, quote_link
from benchpost.benchmarks.model import Topic, error
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.legend import words_for
from benchpost.benchmarks.present.quotes import Answer, answer, parse_quote
from benchpost.benchmarks.units import known_unit
from benchpost.core import pipeline
from benchpost.core.inline import badges
from benchpost.core.pages import FILL_ROLES, language_of
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.site.posts import status_label
from benchpost.site.survey import page_status
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.extension.markup import Markup
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options
    from benchpost.util.problems import Problem

UNKNOWN = "??"
_Index: TypeAlias = "Callable[[], dict[str, list[tuple[str, store.Benchmark]]]]"
_IN_MARKDOWN = re.compile(r"\{bench\}`([^`]+)`")
_HAS_QUOTES = "benchpost_has_quotes"
_WAITING = "benchpost_waiting_charts"


@dataclass(frozen=True)
class _Answer:
    said: Answer = Answer(UNKNOWN)  # noqa: RUF009  (it is frozen)
    docname: str = ""
    id: str = ""
    label: str = ""
    """Says so if the table is on another page, which only a preview shows."""


@dataclass(frozen=True)
class _QuoteUse:
    target: str
    shown: _Answer
    path: Path | None
    line: int | None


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


class _Uses(PageStore[list[_QuoteUse | _ChartUse]]):
    name = "benchpost-quotes"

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
        page, table = node["table_page"], node["table_id"]
        if builder.format != "html" or not node.get("about"):
            return make_refnode(builder, fromdocname, page, table, contnode)
        cells = [cell_id(table, f"{row}-{column}") for row, column in node["cells"]]
        link = make_refnode(builder, fromdocname, page, cells[0] if cells else table, contnode)
        return quote_link("", "", contnode, about=node["about"], cells=cells, **link.attributes)


# Quotes


class BenchRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Empty for now, so that a heading's anchor does not change with the number.
        node = addnodes.pending_xref(
            self.rawtext,
            nodes.inline(classes=["bp-quote"]),
            refdomain=_Uses.name,
            reftype="bench",
            reftarget=self.text,
            refdoc=self.env.docname,
            refexplicit=True,
        )
        self.set_source_info(node)
        self.env.current_document[_HAS_QUOTES] = True
        return [node], []


def _lazy_index(env: BuildEnvironment) -> _Index:
    return cache(lambda: store.by_name(env))


def _answer(
    env: BuildEnvironment, docname: str, target: str, index: _Index
) -> tuple[_Answer, Problem | None]:
    try:
        quote = parse_quote(target)
        name = nodes.fully_normalize_name(quote.table)
        own = [(docname, b) for b in store.Benchmarks.of(env).get(docname, ()) if b.name == name]
        owners = own or index().get(name)
        if not owners:
            names = [each for each, [(_, found), *_] in index().items() if each == found.name]
            raise lookup.unknown("benchmark", quote.table, names)
        (page, first), *others = owners
        # A table that has an error is reported where it stands.
        words = words_for(language_of(env, docname))
        said = answer(first.table, quote, words) if first.table else Answer(UNKNOWN)
        for other_page, other in others:
            if _text_or_none(other, target, words) not in (said.text, None):
                message = f'"{page}" and "{other_page}" have different tables named "{name}"'
                raise error(message, f'say which, as in "{page}:{name}[…]"')
    except InputError as failure:
        return _Answer(), failure.problem
    label = (
        status_label(page_status(env, page), language_of(env, docname)) if page != docname else ""
    )
    said = said if first.shows_cells else replace(said, cells=())
    if said.notes and first.table and first.shows_cells and page == docname:
        below_table = legend.notes(first.table, words)
        said = replace(said, notes=tuple(note for note in said.notes if note not in below_table))
    return _Answer(said, page, first.id, label), None


def _text_or_none(benchmark: store.Benchmark, target: str, words: Mapping[str, str]) -> str | None:
    """A translation may have other names for the rows, and then has no say."""
    try:
        return answer(benchmark.table, parse_quote(target), words).text if benchmark.table else None
    except InputError:
        return None


class FillQuotes(SphinxTransform):
    default_priority = pipeline.FILL_QUOTES

    def apply(self, **kwargs: object) -> None:
        if not self.env.current_document.get(_HAS_QUOTES):
            return
        docname, index = self.env.docname, _lazy_index(self.env)
        uses = _Uses.of(self.env).setdefault(docname, [])
        explained: set[str] = set()
        for node in list(self.document.findall(addnodes.pending_xref)):
            if (node.get("refdomain"), node["reftype"]) != (_Uses.name, "bench"):
                continue
            shown, _ = _answer(self.env, docname, node["reftarget"], index)
            uses.append(_QuoteUse(node["reftarget"], shown, *source_of(node)))
            after = node.next_node(descend=False, siblings=True)
            number = _without_repeat(
                shown.said.text, str(after) if isinstance(after, nodes.Text) else ""
            )
            classes = ["bp-quote", *verdict_classes(shown.said.verdicts)]
            text = nodes.inline("", number, classes=classes, support_smartquotes=False)
            text += [nodes.superscript("", shown.said.marks)] if shown.said.marks else []
            text += badges(shown.label)
            node[:] = [text]
            node["table_page"], node["table_id"] = shown.docname, shown.id
            node["about"], node["cells"] = shown.said.about, shown.said.cells
            _explain(node, [note for note in shown.said.notes if note not in explained])
            explained.update(shown.said.notes)
            if not shown.id or _is_in_link(node):
                node.parent.replace(node, text)


def _explain(quote: nodes.Element, notes: list[str]) -> None:
    """Say what a quote's marks mean at the end of its section, for those who cannot point at it."""
    if not notes:
        return
    section = quote
    while not isinstance(section, nodes.section | nodes.document):
        section = section.parent
    subsection = section.first_child_matching_class(nodes.section)
    paragraph = nodes.paragraph("", " ".join(notes))
    note = nodes.container("", paragraph, classes=["bp-benchmark-notes"])
    section.insert(len(section) if subsection is None else subsection, note)


def _without_repeat(text: str, following: str) -> str:
    """The quote without its unit, if the sentence goes on with that unit."""
    number, _, symbol = text.rpartition(" ")
    unit, word = known_unit(symbol), re.match(r"\s*([\w/]+)", following)
    return number if number and unit and word and known_unit(word[1]) == unit else text


def _is_in_link(node: nodes.Element) -> bool:
    while node := node.parent:
        if isinstance(node, nodes.reference | addnodes.pending_xref):
            return True
    return False


def _with_numbers(app: Sphinx, docname: str, markdown: str, line: int | None) -> str:
    """Front matter text with each ``{bench}`` role replaced by its number."""
    env = app.env
    index = _lazy_index(env)

    def number(match: re.Match[str]) -> str:
        shown, problem = _answer(env, docname, match[1], index)
        if problem:
            report(env, replace(problem, line=line, path=env.doc2path(docname)))
        text = _without_repeat(shown.said.text, markdown[match.end() :]) + shown.said.marks
        text = f"{text} ({shown.label})" if shown.label else text
        return re.sub(r"[\\`*_\[<&$]", r"\\\g<0>", text)

    return _IN_MARKDOWN.sub(number, markdown)


# Charts


@dataclass(frozen=True)
class BorrowedChart:
    """A figure that waits for the table of its ``:from:``."""

    figure: nodes.figure
    notes: nodes.container
    options: Options
    markup: Markup
    place: Problem
    """Has the directive's file and line."""


def postpone(env: BuildEnvironment, chart: BorrowedChart) -> None:
    """Have the figure drawn when the whole page has been parsed."""
    env.current_document[_WAITING] = [*(env.current_document.get(_WAITING) or ()), chart]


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
        index = _lazy_index(self.env)
        for chart in self.env.current_document.get(_WAITING) or ():
            value, place = chart.options.value(o.FROM), chart.place
            source = _source(self.env.docname, value.text, index)
            problem = source.problem and replace(source.problem, line=value.line)
            try:
                self.fill(chart, source)
            except InputError as failure:
                problem = failure.problem
            if problem:
                problem = replace(
                    problem, path=problem.path or place.path, line=problem.line or place.line
                )
            use = _ChartUse(value.text, source, problem)
            _Uses.of(self.env).setdefault(self.env.docname, []).append(use)

    def fill(self, chart: BorrowedChart, source: _Source) -> None:
        """Put the chart in the figure, or else the table."""
        figure, options = chart.figure, chart.options
        # A table that has an error is reported where it stands.
        if not source.benchmark or not (table := source.benchmark.table):
            figure.insert(0, typed_block(f":from: {options.text(o.FROM)}"))
            return
        words = words_for(language_of(self.env, self.env.docname))
        link = addnodes.pending_xref(refdomain=_Uses.name, reftype="table", refexplicit=True)
        link.attributes |= dict.fromkeys(("table_id", "reftarget"), source.benchmark.id)
        link["table_page"] = source.docname
        link += nodes.inline("", words["data"])
        chart.notes.append(
            nodes.paragraph("", "", link, classes=["bp-chart-source", "bp-web-only"])
        )
        try:
            with options.using(o.FILTER) as conditions:
                table = _filtered(table, conditions) if conditions else table
            self.let_be_quoted(figure, table)
            node = chart_node(self.env, table, options, words)
        except InputError:
            figure.insert(0, table_node(_without_markup(table), chart.markup, words))
            raise
        figure.insert(0, node)
        provenance = source.benchmark.provenance
        chart.notes[:0] = list(
            caption_details(node["sentences"], {}, provenance, words, chart.markup)
        )

    def let_be_quoted(self, figure: nodes.figure, table: Table) -> None:
        page = store.Benchmarks.of(self.env)[self.env.docname]
        page[:] = [replace(b, table=table) if b.id and b.id in figure["ids"] else b for b in page]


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


# Reading again


def _reread_charting_pages(app: Sphinx, env: BuildEnvironment) -> None:
    index = _lazy_index(env)
    stale = {
        docname
        for docname, uses in _Uses.of(env).items()
        for use in uses
        if isinstance(use, _ChartUse) and use.source != _source(docname, use.name, index)
    }
    _reread(app, stale)
    for _, uses in sorted(_Uses.of(env).items()):
        for use in uses:
            if isinstance(use, _ChartUse) and use.problem:
                report(env, use.problem)


def _reread_quoting_pages(app: Sphinx, env: BuildEnvironment) -> None:
    index, stale = _lazy_index(env), set()
    for docname, uses in sorted(_Uses.of(env).items()):
        for use in (use for use in uses if isinstance(use, _QuoteUse)):
            shown, problem = _answer(env, docname, use.target, index)
            if problem:
                report(env, replace(problem, line=use.line, path=use.path))
            if shown != use.shown:
                stale.add(docname)
    _reread(app, stale)


def _reread(app: Sphinx, docnames: set[str]) -> None:
    """The ledger then has them written, unless they are withheld by that time."""
    with suppress_logging():  # This build has given each page's warnings already.
        for docname in sorted(docnames):
            app.emit("env-purge-doc", app.env, docname)
            app.env.clear_doc(docname)
            app.builder.read_doc(docname)


def register(app: Sphinx) -> None:
    app.add_domain(_Uses)
    app.add_role("bench", BenchRole())
    app.add_transform(DrawBorrowedCharts)
    app.add_transform(FillQuotes)
    app.connect(FILL_ROLES, _with_numbers)
    pipeline.REREAD_CHARTING_PAGES.connect(app, _reread_charting_pages)
    pipeline.REREAD_QUOTING_PAGES.connect(app, _reread_quoting_pages)
