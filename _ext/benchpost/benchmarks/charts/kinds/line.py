"""Lines over a setting, a result, dates or commits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import encoding
from benchpost.benchmarks.charts.drawing.curves import draw_curves
from benchpost.benchmarks.charts.model import Kind

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table


def _encode(table: Table, given: encoding.Encoding) -> encoding.Encoding:
    if not given.x or not encoding.is_measured(given.x[0]):
        return encoding.along_label(table, given)
    labels = [label for label in given.unused(table) if encoding.varies(label)]
    # With no setting to follow, the points are named by the last label and joined in its order.
    ordered = encoding.ordered_label(labels)
    setting = [ordered] if ordered else labels[-1:]
    return replace(given, setting=setting, is_joined=True).with_rest_as_series(table)


KIND = Kind(
    "line", ("log", "log x", "log y", "frontier"), 5000, _encode, draw_curves, has_lines=True
)
