"""The directives ``{benchmark}`` and ``{benchmark-chart}``, and the options that they inherit."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective
from sphinx.util.logging import getLogger

from benchpost.benchmarks import options as o
from benchpost.benchmarks.extension import borrowed_charts
from benchpost.benchmarks.extension.markup import (
    Markup,
    caption_details,
    is_restructuredtext,
    literal_text,
    plain_option,
    typed_block,
)
from benchpost.benchmarks.extension.store import Benchmark, Benchmarks
from benchpost.benchmarks.extension.table import has_signs, table_node
from benchpost.benchmarks.extension.website import chart_node
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import Options, Value
from benchpost.benchmarks.pipeline import as_read, finish
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.export import to_csv
from benchpost.benchmarks.read.documents import read_pipes
from benchpost.core.compat import builder_of
from benchpost.core.nodes import details, summary
from benchpost.core.pages import front_matter, language_of
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean
from benchpost.util.yamltree import Fields

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.model import Table

logger = getLogger(__name__)

_SETTING, _KEY = "benchpost_benchmark_defaults", "benchmark"
_OPTION_LINE = re.compile(r"\s*:?(?P<name>[\w-]+):(?:\s+(?P<text>.*))?")
_INHERITABLE = [name for name, option in o.OPTIONS.items() if option not in (o.NAME, o.FROM)]
_WITH_FROM = (o.FROM, o.NAME, o.CLASS, o.FILTER, o.NOTES, *o.CHART_OPTIONS)


class AnyOption(dict[str, "Callable[[str], Any]"]):
    """Lets an unknown option through, so that the directive can offer the nearest name."""

    def __missing__(self, name: str) -> Callable[[str], str]:
        return directives.unchanged


class BenchmarkDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = AnyOption(
        {name: directives.unchanged for name in o.OPTIONS if name != o.FROM.name}
    )

    def run(self) -> list[nodes.Node]:
        self.markup = Markup(self)
        self.words = legend.words_for(language_of(self.env, self.env.docname))
        self.is_damaged = False
        page, written = _page_defaults(self.env), self.written_options()
        self.own = page | written
        inherited = Options(is_yaml=not is_restructuredtext(self)).overridden(
            _site_defaults(self.env)
        )
        self.settings = inherited.overridden(page).overridden(written)
        box = nodes.container("", *self.content_nodes(), classes=["bp-benchmark"])
        self.set_source_info(box)
        return [box]

    def content_nodes(self) -> list[nodes.Element]:
        table, is_sound = self.results()
        title = self.title()
        node = self.table_node(table)
        node["classes"][1:1] = self.classes()
        node[:0] = [title] if title else []
        csv_path = self.record(node, table, is_sound=is_sound)
        if not table:
            return [node]
        notes = self.table_notes(table, csv_path)
        notes[:0] = self.own_notes().children
        notes[:0] = self.details(table, legend.reading(table, self.words))
        return [node, notes, *(self.chart(table) if is_sound else [])]

    def located(self, problem: Problem) -> Problem:
        path = problem.path or Path(self.get_source_info()[0] or "").absolute()
        return replace(problem, path=path, line=problem.line or self.source_line())

    def warn(self, problem: Problem) -> None:
        report(self.env, self.located(problem))

    def source_line(self, offset: int = 0) -> int:
        """The line in its own file, which is not ``lineno`` in an included one."""
        return (self.get_source_info()[1] or self.lineno) + offset

    def body_offset(self) -> int:
        return self.content_offset + 1 - self.lineno * is_restructuredtext(self)

    def written_options(self) -> dict[str, Value]:
        above_body = self.block_text.splitlines()[: self.body_offset() if self.content else None]
        lines: dict[str, Value] = {}
        for offset, match in enumerate(map(_OPTION_LINE.fullmatch, above_body)):
            name, line = match["name"].lower() if match else "", self.source_line(offset)
            if name in lines and name in self.options:  # MyST keeps only the last.
                message, self.is_damaged = f":{name}: is given twice", True
                self.warn(Problem(Kind.BENCHMARK, message, "join the values with a comma", line))
            elif match:
                lines[name] = Value((match["text"] or "").strip("\"' "), line)
        if not self.options and not is_restructuredtext(self):
            # MyST warns of bad YAML and drops every option. These two spare further warnings.
            rescued = {name: value for name, value in lines.items() if name in ("name", "data")}
            self.is_damaged = bool(rescued)
            return rescued
        known, written = list(self.option_spec or ()), {}
        for name, text in self.options.items():
            line = lines.get(name, Value("")).line or self.source_line()
            if name in known:
                written[name] = Value(text or "", line)
            else:
                remedy = did_you_mean(name, known, f"choose from {', '.join(known)}")
                self.warn(Problem(Kind.BENCHMARK, f'there is no option "{name}"', remedy, line))
        return written

    def results(self) -> tuple[Table | None, bool]:
        """The table, and whether it is finished. After an error, it is shown as it was read."""
        table = None
        try:
            table = self.read(self.settings)
            for notice in table.notices:
                logger.info("%s: %s", self.env.doc2path(self.env.docname, base=False), notice)
            if not self.is_damaged:
                return finish(table, self.settings, self.warn, self.read), True
        except InputError as failure:
            self.warn(failure.problem)
        return table and as_read(table), False

    def read(self, options: Options) -> Table:
        from benchpost.benchmarks.read.data import Project, load  # Most builds read no results.

        if any(map(str.strip, self.content)):
            for name in filter(self.options.get, ("data", "reader", "records")):
                raise error(f"there is both :{name}: and a table in the body", "keep one of them")
            line = self.source_line(self.body_offset())
            return read_pipes(list(self.content), line, self.markup.plain)
        if o.DATA not in options:
            remedy = "put a pipe table in the body, or name a file in :data:"
            raise error("the benchmark has no results", remedy)
        env = self.env
        project = Project(
            lambda name: Path(env.relfn2path(name)[1]),
            env.note_dependency,
            env.config.benchpost_readers,
            Path(builder_of(env).confdir),
        )
        return load(project, options)

    def classes(self) -> list[str]:
        return list(map(nodes.make_id, self.settings[o.CLASS]))

    def title(self) -> nodes.title | None:
        if not self.arguments:
            return None
        source = " ".join(self.arguments[0].split())
        title = nodes.title(source, "", *self.markup.parsed(source, None))
        self.set_source_info(title)
        return title

    def table_node(self, table: Table | None) -> nodes.table:
        if table:
            node = table_node(table, self.markup, self.words)
        else:  # What could not be read stays on the page as it was typed.
            source = "\n".join(self.content) or self.settings.value(o.DATA).text
            body = nodes.tbody("", nodes.row("", nodes.entry("", typed_block(source))))
            node = nodes.table("", nodes.tgroup("", nodes.colspec(colwidth=1), body, cols=1))
            node["classes"] = ["bp-benchmark-table", "colwidths-auto"]
        self.set_source_info(node)
        return node

    def provenance(self, table: Table) -> tuple[dict[str, Value], dict[str, str]]:
        """What the author says, and what the result file says where the author is silent."""
        from_file = {key: text for key, text in table.provenance.items() if key not in self.own}
        written = {x.name: self.settings.value(x) for x in o.PROVENANCE if x in self.settings}
        return written, from_file

    def details(self, table: Table, sentences: list[str]) -> list[nodes.paragraph]:
        return list(caption_details(sentences, *self.provenance(table), self.words, self.markup))

    def plain_provenance(self, table: Table) -> dict[str, str]:
        """For a chart elsewhere. A role has no text yet, so what holds one stays with the table."""
        written, from_file = self.provenance(table)
        return from_file | {
            key: "" if "}`" in value.text else plain_option(key, value, self.markup)
            for key, value in written.items()
        }

    def chart(self, table: Table) -> list[nodes.Element]:
        if o.CHART not in self.settings:
            for name in (x.name for x in o.CHART_OPTIONS if self.options.get(x.name)):
                message, line = f":{name}: has no effect without :chart:", self.own[name].line
                self.warn(Problem(Kind.BENCHMARK, message, "add :chart:, or remove it", line))
            return []
        try:
            return [chart_node(self.env, table, self.settings, self.words)]
        except InputError as failure:
            self.warn(failure.problem)
            return []

    def own_notes(self) -> nodes.container:
        notes, value = nodes.container(classes=["bp-benchmark-notes"]), self.settings.value(o.NOTES)
        if value.text:
            notes += nodes.paragraph(
                "", "", *self.markup.parsed(value.text.strip(), value.own_line)
            )
        return notes

    def table_notes(self, table: Table, csv_path: str) -> nodes.container:
        notes = nodes.container(classes=["bp-benchmark-notes"])
        line = nodes.paragraph(classes=["bp-legend"])
        if text := " ".join(legend.notes(table, self.words)):
            line += literal_text(text)
        if has_signs(table):
            line += nodes.inline("", " " * bool(text) + self.words["signs"], classes=["bp-signs"])
        notes += [line] if line.children else []
        notes["csv_path"], notes["csv_text"] = csv_path, self.words["download"]
        return notes

    def record(self, node: nodes.Element, table: Table | None, *, is_sound: bool) -> str:
        """Keep the table for roles and for download, and return the path of its CSV."""
        page = Benchmarks.of(self.env).setdefault(self.env.docname, [])
        name = nodes.fully_normalize_name(self.settings[o.NAME])
        if name and any(earlier.name == name for earlier in page):
            message = f'two benchmarks on this page are named "{name}"'
            self.warn(Problem(Kind.BENCHMARK, message, "rename one", self.own["name"].line))
            name = ""
        if name:
            node["names"].append(name)
            self.state.document.note_explicit_target(node, node)
        id_ = node["ids"][0] if name else ""
        stem = id_ if id_ == name != "" else f"table_{len(page) + 1}"  # An id has no underscore.
        path = f"_downloads/benchmarks/{self.env.docname}/{stem}.csv" if table else ""
        quotable = table if name and is_sound else None
        provenance = self.plain_provenance(quotable) if quotable else {}
        csv, is_borrowed = to_csv(table) if table else b"", o.FROM in self.settings
        is_table = isinstance(node, nodes.table)
        page.append(Benchmark(name, id_, quotable, path, csv, provenance, is_borrowed, is_table))
        return path


class ChartDirective(BenchmarkDirective):
    option_spec = AnyOption(dict.fromkeys(o.OPTIONS, directives.unchanged))

    def content_nodes(self) -> list[nodes.Element]:
        if o.CHART not in self.settings:
            self.settings = self.settings.overridden({o.CHART.name: Value("bar")})
        figure = nodes.figure(classes=self.classes())
        self.set_source_info(figure)
        if title := self.title():
            figure += nodes.caption(title.rawsource, "", *title.children)
            self.set_source_info(figure[0])
        return self.borrowing(figure) if o.FROM in self.settings else self.with_own_data(figure)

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
        notes, below_table = self.own_notes(), self.table_notes(table, csv_path)
        notes[:0] = self.details(table, chart[0]["sentences"] if chart else [])
        if not chart:
            return [figure, notes, below_table]
        fold = details(classes=["bp-chart-data", "bp-web-only"])
        fold += [summary("", self.words["data"]), node, below_table]
        return [figure, notes, fold]

    def borrowing(self, figure: nodes.figure) -> list[nodes.Element]:
        """The figure, to be drawn once the page's own tables are known."""
        for name, option in o.OPTIONS.items():
            if name in self.options and option not in _WITH_FROM:
                message = f":{name}: has no effect beside :from:"
                remedy = "move it to the table, or give the chart its own data"
                self.warn(Problem(Kind.BENCHMARK, message, remedy, self.own[name].line))
        if any(map(str.strip, self.content)):
            message = "there is both :from: and a table in the body"
            self.warn(Problem(Kind.BENCHMARK, message, "keep one of them"))
        self.record(figure, None, is_sound=False)
        borrowed_charts.postpone(self, figure, notes := self.own_notes())
        return [figure, notes]


def _default(value: object, line: int | None = None, path: Path | None = None) -> Value:
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return Value(", ".join(map(str, items)), line, path, is_inherited=True)


def _fault(name: str, value: object) -> tuple[str, str] | None:
    if name not in _INHERITABLE:
        remedy = did_you_mean(name, _INHERITABLE, "remove it")
        return f'"{name}" is no option that benchmarks can share', remedy
    if isinstance(value, dict):
        return f'the default for "{name}" is not text', "write it as you would in the directive"
    return None


def _site_defaults(env: BuildEnvironment) -> dict[str, Value]:
    given = env.config[_SETTING].items()
    return {name: _default(value) for name, value in given if not _fault(name, value)}


def _page_defaults(env: BuildEnvironment) -> dict[str, Value]:
    """Its problems are reported once for the page."""
    fields, path = front_matter(env, env.docname).fields, env.doc2path(env.docname)
    given = fields.get(_KEY) or Fields()
    problems, values = [], {}
    if not isinstance(given, Fields):
        remedy = 'indent lines such as "hardware: 2×A100" below it'
        problems.append((f'"{_KEY}" holds no options', remedy, fields.line_of(_KEY)))
        given = Fields()
    for name, value in given.items():
        if fault := _fault(name, value):
            problems.append((*fault, given.line_of(name)))
        else:
            values[str(name)] = _default(value, given.line_of(name), path)
    for message, remedy, line in problems if not env.new_serialno("benchmark-defaults") else ():
        report(env, Problem(Kind.BENCHMARK, message, remedy, line, path))
    return values


def _check_setting(app: Sphinx) -> None:
    for name, value in app.config[_SETTING].items():
        if fault := _fault(name, value):
            report(None, setting_problem(app, _SETTING, *fault))


def register(app: Sphinx) -> None:
    app.add_directive("benchmark", BenchmarkDirective)
    app.add_directive("benchmark-chart", ChartDirective)
    app.connect("builder-inited", _check_setting)
