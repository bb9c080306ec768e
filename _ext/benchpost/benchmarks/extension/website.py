"""The nodes that a website writes its own way: charts, header cells, links to cells, and CSVs."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.osutil import relative_uri

from benchpost.benchmarks.extension.store import Benchmarks
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import CHART
from benchpost.core import ledger, pipeline
from benchpost.core.compat import builder_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.graphics.svg import builds_website, drawing
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment
    from sphinx.writers.html5 import HTML5Translator

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options

NUMBER_CLASSES = ["bp-number", "text-right"]


class chart(nodes.container):  # noqa: N801  (docutils finds visitors by this name)
    """Holds the picture. ``node["layouts"]`` is the same chart for a wide and a narrow column.

    ``node["sentences"]`` explains its marks, for a caption, and ``node["strips"]`` are the parts
    in which a tall chart is printed.
    """


def chart_node(
    env: BuildEnvironment, table: Table, options: Options, words: Mapping[str, str]
) -> chart:
    """Draw a table while its page is read. Raises ``InputError``."""
    from benchpost.benchmarks.charts import captions, plan, svg

    # Unique on the site, as one HTML file may hold all of its pages.
    prefix = f"bp-hatch-{zlib.crc32(env.docname.encode()):x}-{env.new_serialno('chart')}"
    try:
        planned = plan.chart_of(table, options, words)
        alt = captions.alt_text(planned)
        wide, narrow = (svg.draw(planned, w, f"{prefix}-{w}") for w in (svg.WIDE, svg.NARROW))
    except InputError:
        raise
    except Exception as crash:
        with options.value(CHART).blamed():
            message = f"cannot draw the chart: {type(crash).__name__}: {crash}"
            raise error(message, "try another kind of chart, and please report this") from crash
    layouts = svg.as_element(wide, "bp-wide", alt) + svg.as_element(narrow, "bp-narrow", alt)
    picture = drawing(env, svg.as_file(wide), alt)
    # A website hides the picture, which is there for feeds, and so need not fetch it.
    picture["loading"] = "lazy"
    node = chart("", nodes.paragraph("", "", picture), classes=["bp-chart"], layouts=layouts)
    node["sentences"] = captions.sentences(planned, table)
    node["strips"] = svg.as_strips(wide)
    return node


def _visit_chart(self: HTML5Translator, node: chart) -> None:
    self.body.append(self.starttag(node, "div"))
    if builds_website(self.builder):
        self.body.append(node["layouts"])


def _depart_chart(self: HTML5Translator, node: chart) -> None:
    self.body.append("</div>\n")


class PlainNumber(NamedTuple):
    text: str
    padding: str


class table_cell(nodes.entry):  # noqa: N801  (docutils finds visitors by this name)
    """A cell that knows whether it is a header. Docutils miscounts beside cells that span rows.

    Plain numbers that stand side by side share one, as its ``numbers``, until ``SplitNumbers``
    runs. That spares a large table most of its nodes while it is transformed and cached.
    """

    @property
    def scope(self) -> str:
        """What it is the header of, if anything."""
        is_head = isinstance(self.parent.parent, nodes.thead)
        scope = "col" if is_head else "row" if "bp-label" in self["classes"] else ""
        return scope if scope and self.astext().strip() else ""


def _visit_cell(self: HTML5Translator, node: table_cell) -> None:
    if isinstance(number := node.children[0], nodes.Text):  # Most cells are, so skip ``starttag``.
        classes, anchor = " ".join(node["classes"]), "".join(f' id="{x}"' for x in node["ids"][:1])
        self.body.append(f'<td class="{classes}"{anchor}><p>{self.encode(number)}</p></td>\n')
        raise nodes.SkipNode
    attributes: dict[str, Any] = {"scope": scope} if (scope := node.scope) else {}
    for ours, theirs in (("morerows", "rowspan"), ("morecols", "colspan")):
        attributes |= {theirs: node[ours] + 1} if ours in node.attributes else {}
    attributes |= node.get("html_attributes", {})
    self.body.append(self.starttag(node, "th" if scope else "td", "", **attributes))


def _depart_cell(self: HTML5Translator, node: table_cell) -> None:
    self.body.append("</th>\n" if node.scope else "</td>\n")


class quote_link(nodes.reference):  # noqa: N801
    """A link from a quoted number to its ``cells``, which says what it is ``about``."""


def _visit_quote(self: HTML5Translator, node: quote_link) -> None:
    attributes = {
        "href": node["refuri"] if "refuri" in node else f"#{node['refid']}",
        "aria-description": node["about"],
        "data-cells": " ".join(node["cells"]),
    }
    self.body.append(
        self.starttag(node, "a", "", CLASS="reference internal bp-quote-link", **attributes)
    )


def _depart_quote(self: HTML5Translator, node: quote_link) -> None:
    self.body.append("</a>")


def cell_id(table_id: str, place: str) -> str:
    """The anchor of a cell. No id that docutils makes has two dashes in a row."""
    return f"{table_id}--{place}"


def _offers_downloads(builder: Builder) -> bool:
    return isinstance(builder, StandaloneHTMLBuilder) and builder.download_support


class AdaptToWebsite(SphinxPostTransform):
    default_priority = pipeline.ADAPT_BENCHMARKS
    formats = ("html",)

    def run(self, **kwargs: object) -> None:
        builder, docname = builder_of(self.env), self.env.docname
        if docname not in Benchmarks.of(self.env) and builder.name != "singlehtml":
            return
        shown = _shown_downloads(self.env)
        pages = Benchmarks.of(self.env) if builder.name == "singlehtml" else [docname]
        shown |= {b.csv_path: False for page in pages for b in Benchmarks.of(self.env)[page]}
        for node in list(self.document.findall(nodes.container)):
            if "csv_path" in node.attributes and _offers_downloads(builder):
                shown[node["csv_path"]] = True
                page = "" if builder.name == "singlehtml" else builder.get_target_uri(docname)
                uri = relative_uri(page, quote(node["csv_path"]))
                link = addnodes.download_reference("", node["csv_text"], refuri=uri)
                node += nodes.paragraph("", "", link, classes=["bp-download"])


class SplitNumbers(SphinxPostTransform):
    """Give each number its own cell, and on a website each cell of a named table its anchor."""

    default_priority = pipeline.SPLIT_NUMBERS

    def run(self, **kwargs: object) -> None:
        self.is_html = builder_of(self.env).format == "html"
        for table in list(self.document.findall(nodes.table)):
            if "bp-benchmark-table" in table["classes"]:
                for body in list(table.findall(nodes.tbody)):
                    body[:] = [self.split(row, table) for row in body.findall(nodes.row)]

    def split(self, row: nodes.row, table: nodes.table) -> nodes.row:
        """A new row, since each cell that joins one in a document gets a copy of its source."""
        cells = (cell for entry in row.children for cell in self.cells_of(entry, table))
        return nodes.row("", *cells, **row.attributes)

    def cells_of(self, entry: nodes.Node, table: nodes.table) -> Iterator[nodes.Node]:
        if not isinstance(entry, table_cell) or "place" not in entry:
            yield entry
            return
        row, first = entry.attributes.pop("place")
        cells = list(map(self.number_cell, entry.attributes.pop("numbers", ()))) or [entry]
        has_anchors = self.is_html and table["names"]
        for column, cell in enumerate(cells, first):
            if has_anchors:
                cell["ids"].append(cell_id(table["ids"][0], f"{row}-{column}"))
            yield cell

    def number_cell(self, number: PlainNumber) -> table_cell:
        content: list[nodes.Node] = [nodes.Text(number.text)]
        content += [nodes.inline("", number.padding, classes=["bp-pad"])] if number.padding else []
        if number.padding or not self.is_html:  # Other writers than ours expect a paragraph.
            content = [nodes.paragraph("", "", *content)]
        return table_cell("", *content, classes=NUMBER_CLASSES)


@known_from(Phase.RESOLVE)
def _shown_downloads(env: BuildEnvironment) -> dict[str, bool]:
    """For each CSV of the pages that this build has written, whether its page links to it."""
    return {}


def _write_downloads(app: Sphinx) -> None:
    """Write the CSV of each table that is shown. A page that was not rewritten keeps its own."""
    if not _offers_downloads(app.builder):
        return
    shown, earlier = _shown_downloads(app.env), ledger.of(app.env).manifest.listed
    for benchmarks in Benchmarks.of(app.env).values():
        for benchmark in benchmarks:
            if shown.get(benchmark.csv_path, benchmark.csv_path in earlier):
                ledger.write_output(app, benchmark.csv_path, benchmark.csv)


def register(app: Sphinx) -> None:
    app.add_node(chart, html=(_visit_chart, _depart_chart))
    app.add_node(table_cell, html=(_visit_cell, _depart_cell))
    app.add_node(quote_link, html=(_visit_quote, _depart_quote))
    app.add_post_transform(AdaptToWebsite)
    app.add_post_transform(SplitNumbers)
    pipeline.WRITE_FILES.connect(app, _write_downloads)
