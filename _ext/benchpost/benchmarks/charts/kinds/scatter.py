"""One result against another, with the points joined if one setting varies along them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import encoding
from benchpost.benchmarks.charts.drawing.curves import draw_curves
from benchpost.benchmarks.charts.model import Kind
from benchpost.benchmarks.model import error

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table


def _encode(table: Table, given: encoding.Encoding) -> encoding.Encoding:
    if not given.x:
        example = f"scatter of {given.values[0].title} over Name"
        raise error("a scatter plot needs a column for its x axis", f'write "{example}"')
    if encoding.is_measured(given.x[0]):
        return encoding.along_result(table, given)
    return replace(encoding.along_label(table, given), is_joined=False, is_history=False)


KIND = Kind(
    "scatter", ("log", "log x", "log y", "frontier"), 2000, _encode, draw_curves, has_lines=True
)
