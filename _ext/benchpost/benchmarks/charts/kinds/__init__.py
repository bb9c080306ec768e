"""The kinds of chart."""

from benchpost.benchmarks.charts.kinds.bars import BAR, BOX, COLUMN
from benchpost.benchmarks.charts.kinds.curves import LINE_CHART, SCATTER
from benchpost.benchmarks.charts.kinds.heatmap import HEATMAP

KINDS = {kind.name: kind for kind in (BAR, COLUMN, LINE_CHART, SCATTER, HEATMAP, BOX)}
