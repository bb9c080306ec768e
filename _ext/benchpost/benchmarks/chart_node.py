"""A chart in the doctree: a picture for every output, and for a website SVG within the page."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.benchmarks.model import error
from benchpost.graphics.svg import builds_website, drawing
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.writers.html5 import HTML5Translator

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options


class chart(nodes.container):  # noqa: N801  (docutils finds visitors by this name)
    """Holds the picture. ``node["layouts"]`` is the same chart for a wide and a narrow column.

    ``node["sentences"]`` explains its marks, for a caption, and ``node["strips"]`` are the parts
    in which a tall chart is printed.
    """


def chart_node(
    env: BuildEnvironment, table: Table, options: Options, words: Mapping[str, str]
) -> chart:
    """Draw a table while its page is read. Raises ``InputError``."""
    from benchpost.benchmarks.charts import describe, plan, svg

    # Unique on the site, as one HTML file may hold all of its pages.
    prefix = f"bp-hatch-{zlib.crc32(env.docname.encode()):x}-{env.new_serialno('chart')}"
    try:
        planned = plan.chart_of(table, options, words)
        alt = describe.alt_text(planned)
        wide, narrow = (svg.draw(planned, w, f"{prefix}-{w}") for w in (svg.WIDE, svg.NARROW))
    except InputError:
        raise
    except Exception as crash:
        with options["chart"].blamed():
            message = f"cannot draw the chart: {type(crash).__name__}: {crash}"
            raise error(message, "try another kind of chart, and please report this") from crash
    layouts = svg.as_element(wide, "bp-wide", alt) + svg.as_element(narrow, "bp-narrow", alt)
    picture = drawing(env, svg.as_file(wide), alt)
    # A website hides the picture, which is there for feeds, and so need not fetch it.
    picture["loading"] = "lazy"
    node = chart("", nodes.paragraph("", "", picture), classes=["bp-chart"], layouts=layouts)
    node["sentences"] = describe.sentences(planned, table)
    node["strips"] = svg.as_strips(wide)
    return node


def _visit(self: HTML5Translator, node: chart) -> None:
    self.body.append(self.starttag(node, "div"))
    if builds_website(self.builder):
        self.body.append(node["layouts"])


def _depart(self: HTML5Translator, node: chart) -> None:
    self.body.append("</div>\n")


def register(app: Sphinx) -> None:
    app.add_node(chart, html=(_visit, _depart))
