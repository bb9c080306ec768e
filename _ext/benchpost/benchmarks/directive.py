"""The ``{benchmark}`` directive."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from benchpost.benchmarks import caption, defaults, loading, steps
from benchpost.benchmarks.chart_node import chart_node
from benchpost.benchmarks.display import legend
from benchpost.benchmarks.display.export import to_csv
from benchpost.benchmarks.display.words import words_for
from benchpost.benchmarks.markup import Markup, is_restructuredtext, literal_text
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import CHART, NAMES, PROVENANCE, Option
from benchpost.benchmarks.readers import pipes
from benchpost.benchmarks.store import Benchmark, Benchmarks
from benchpost.benchmarks.table import table_group
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from sphinx.application import Sphinx

    from benchpost.benchmarks.model import Table

_OPTION_LINE = re.compile(r"\s*:?(?P<name>[\w-]+):\s+(?P<text>.+)")


class AnyOption(dict[str, "Callable[[str], Any]"]):
    """Lets an unknown option through, so that the directive can offer the nearest name."""

    @classmethod
    def of(cls, names: Iterable[str]) -> AnyOption:
        return cls(dict.fromkeys(names, directives.unchanged))

    def __missing__(self, name: str) -> Callable[[str], str]:
        return directives.unchanged


class BenchmarkDirective(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = AnyOption.of(NAMES)

    def run(self) -> list[nodes.Node]:
        self.markup = Markup(self)
        self.words = words_for(language_of(self.env, self.env.docname))
        self.rescued = self.rescued_options()
        self.own = defaults.page_defaults(self.env) | self.written_options() | self.rescued
        # An empty option turns its default off.
        given = defaults.site_defaults(self.env) | self.own
        self.settings = {name: option for name, option in given.items() if option.text.strip()}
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
        notes, sentences = self.table_notes(table, csv_path), legend.reading(table, self.words)
        notes[:0] = self.own_notes().children
        details = caption.details(sentences, *self.provenance(table), self.words, self.markup)
        notes[:0] = list(details)
        return [node, notes, *(self.chart(table) if is_sound else [])]

    def located(self, problem: Problem) -> Problem:
        path = problem.path or Path(self.get_source_info()[0] or "").absolute()
        return replace(problem, path=path, line=problem.line or self.source_line())

    def warn(self, problem: Problem) -> None:
        report(self.env, self.located(problem))

    def source_line(self, offset: int = 0) -> int:
        """The line in its own file, which is not ``lineno`` in an included one."""
        return (self.get_source_info()[1] or self.lineno) + offset

    def written_options(self) -> dict[str, Option]:
        lines, options = self.block_text.splitlines(), {}
        known = list(self.option_spec or ())
        for name, text in self.options.items():
            start = re.compile(rf"\s*:?{re.escape(name)}:", re.IGNORECASE)
            line = self.source_line(next((i for i, x in enumerate(lines) if start.match(x)), 0))
            if name in known:
                options[name] = Option(text or "", line)
            else:
                remedy = did_you_mean(name, known, f"choose from {', '.join(known)}")
                self.warn(Problem(Kind.BENCHMARK, f'there is no option "{name}"', remedy, line))
        return options

    def rescued_options(self) -> dict[str, Option]:
        """MyST warns of bad YAML and drops every option. These two spare further warnings."""
        if self.options or is_restructuredtext(self):
            return {}
        above_body = self.block_text.splitlines()[: self.content_offset + 1]
        return {
            match["name"]: Option(match["text"].strip("\"' "), self.source_line(offset))
            for offset, match in enumerate(map(_OPTION_LINE.fullmatch, above_body))
            if match and match["name"] in ("name", "data")
        }

    def results(self) -> tuple[Table | None, bool]:
        """The table, and whether it is finished. After an error, it is shown as it was read."""
        table = None
        try:
            table = self.read()
            if self.rescued:
                return steps.as_read(table), False
            return steps.finish(table, self.settings, self.warn), True
        except InputError as failure:
            self.warn(failure.problem)
            return table and steps.as_read(table), False

    def read(self) -> Table:
        if any(map(str.strip, self.content)):
            for name in filter(self.options.get, ("data", "records")):
                raise error(f"there is both :{name}: and a table in the body", "keep one of them")
            offset = self.content_offset + 1 - self.lineno * is_restructuredtext(self)
            return pipes.read(list(self.content), self.source_line(offset), self.markup.plain)
        if "data" not in self.settings:
            remedy = "put a pipe table in the body, or name a file in :data:"
            raise error("the benchmark has no results", remedy)
        return loading.load(self.env, self.settings)

    def classes(self) -> list[str]:
        return [nodes.make_id(name) for name in self.settings.get("class", Option("")).text.split()]

    def title(self) -> nodes.title | None:
        if not self.arguments:
            return None
        source = " ".join(self.arguments[0].split())
        title = nodes.title(source, "", *self.markup.parsed(source, None))
        self.set_source_info(title)
        return title

    def table_node(self, table: Table | None) -> nodes.table:
        node = nodes.table(classes=["bp-benchmark-table", "colwidths-auto"])
        self.set_source_info(node)
        node += table_group(table, self.markup, self.words) if table else self.unread_group()
        return node

    def unread_group(self) -> nodes.tgroup:
        """What could not be read stays on the page as it was typed."""
        source = "\n".join(self.content) or self.settings.get("data", Option("")).text
        row = nodes.row("", nodes.entry("", self.typed(source)))
        return nodes.tgroup("", nodes.colspec(colwidth=1), nodes.tbody("", row), cols=1)

    def typed(self, source: str) -> nodes.literal_block:
        return nodes.literal_block(source, source, language="text")

    def provenance(self, table: Table) -> tuple[dict[str, Option], dict[str, str]]:
        """What the author says, and what the result file says where the author is silent."""
        from_file = {key: text for key, text in table.provenance.items() if key not in self.own}
        return {key: self.settings[key] for key in PROVENANCE if key in self.settings}, from_file

    def plain_provenance(self, table: Table) -> dict[str, str]:
        """For a chart elsewhere. A role has no text yet, so what holds one stays with the table."""
        written, from_file = self.provenance(table)
        return from_file | {
            key: "" if "}`" in option.text else caption.plain(key, option, self.markup)
            for key, option in written.items()
        }

    def chart(self, table: Table) -> list[nodes.Element]:
        if "chart" not in self.settings:
            for name in (name for name in CHART if self.options.get(name) and name in self.own):
                message, line = f":{name}: has no effect without :chart:", self.own[name].line
                self.warn(Problem(Kind.BENCHMARK, message, "add :chart:, or remove it", line))
            return []
        try:
            return [chart_node(self.env, table, self.settings, self.words)]
        except InputError as failure:
            self.warn(failure.problem)
            return []

    def own_notes(self) -> nodes.container:
        notes = nodes.container(classes=["bp-benchmark-notes"])
        if option := self.settings.get("notes"):
            line = None if option.path else option.line
            notes += nodes.paragraph("", "", *self.markup.parsed(option.text.strip(), line))
        return notes

    def table_notes(self, table: Table, csv_path: str) -> nodes.container:
        notes = nodes.container(classes=["bp-benchmark-notes"])
        if sentences := legend.notes(table, self.words):
            notes += nodes.paragraph(
                "", "", literal_text(" ".join(sentences)), classes=["bp-legend"]
            )
        notes["csv_path"], notes["csv_text"] = csv_path, self.words["download"]
        return notes

    def record(self, node: nodes.Element, table: Table | None, *, is_sound: bool) -> str:
        """Keep the table for roles and for download, and return the path of its CSV."""
        page = Benchmarks.of(self.env).setdefault(self.env.docname, [])
        option = self.settings.get("name", Option(""))
        name = nodes.fully_normalize_name(option.text)
        if name and any(earlier.name == name for earlier in page):
            message = f'two benchmarks on this page are named "{name}"'
            self.warn(Problem(Kind.BENCHMARK, message, "rename one", option.line))
            name = ""
        if name:
            node["names"].append(name)
            self.state.document.note_explicit_target(node, node)
        id_ = node["ids"][0] if name else ""
        stem = id_ if id_ == name != "" else f"table_{len(page) + 1}"  # An id has no underscore.
        path = f"_downloads/benchmarks/{self.env.docname}/{stem}.csv" if table else ""
        quotable = table if name and is_sound else None
        provenance = self.plain_provenance(quotable) if quotable else {}
        csv, is_borrowed = to_csv(table) if table else b"", "from" in self.settings
        is_table = isinstance(node, nodes.table)
        page.append(Benchmark(name, id_, quotable, path, csv, provenance, is_borrowed, is_table))
        return path


def register(app: Sphinx) -> None:
    app.add_directive("benchmark", BenchmarkDirective)
    app.connect("builder-inited", defaults.check_setting)
