"""A chart as a Vega-Lite specification, for a light or a dark page."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from benchpost.benchmarks.display.vega.bars import bar_layers
from benchpost.benchmarks.display.vega.lines import line_layers
from benchpost.benchmarks.display.vega.parts import Scheme

if TYPE_CHECKING:
    from benchpost.benchmarks.display.chart import Chart

# Narrow, so that the text is still legible when a phone scales the chart down.
_WIDTH = 350
_FONT_SIZE = 13
_LEGEND_LENGTH = 44  # In characters.

LIGHT = Scheme(
    "#1f2328",
    "#5a5c63",
    "#e4e4e8",
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444444", "#b5a900"),
)
DARK = Scheme(
    "#dcdde0",
    "#9ca0a5",
    "#303335",
    ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#2b84c4", "#d55e00", "#cccccc", "#f0e442"),
)


def specification(chart: Chart, scheme: Scheme) -> str:
    labels = {"labelFontSize": _FONT_SIZE, "labelColor": scheme.muted}
    axis = {
        **labels,
        "titleFontSize": _FONT_SIZE,
        "titleColor": scheme.muted,
        "titleFontWeight": "normal",
        "gridColor": scheme.grid,
        "domainColor": scheme.muted,
        "tickColor": scheme.grid,
        "titlePadding": 8,
        "labelPadding": 4,
    }
    legend = {
        **labels,
        "labelColor": scheme.text,
        "labelLimit": _WIDTH,
        "title": None,
        "orient": "top",
        "columns": _legend_columns(chart),
        "columnPadding": 16,
        "offset": 12,
    }
    config = {
        "font": "Inter, Helvetica, Arial, sans-serif",
        "view": {"stroke": None},
        "axis": axis,
        "legend": legend,
        "text": {"fontSize": _FONT_SIZE, "color": scheme.text},
        "rule": {"color": scheme.text},
        "aria": False,
    }
    body = bar_layers(chart, scheme) if chart.kind == "bar" else line_layers(chart, scheme)
    # Inter is wider than the font that the text is measured with.
    padding = {"left": 8, "top": 4, "right": 16, "bottom": 4}
    return json.dumps(
        {"width": _WIDTH, "background": None, "padding": padding, "config": config, **body}
    )


def _legend_columns(chart: Chart) -> int:
    names = chart.series
    if sum(len(name) + 4 for name in names) <= _LEGEND_LENGTH + 8:
        return len(names)
    return max(1, _LEGEND_LENGTH // (max(map(len, names)) + 4))
