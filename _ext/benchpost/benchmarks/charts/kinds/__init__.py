"""The kinds of chart."""

from benchpost.benchmarks.charts.kinds.bars import BAR, COLUMN
from benchpost.benchmarks.charts.kinds.curves import LINE_CHART, SCATTER
from benchpost.benchmarks.charts.kinds.heatmap import HEATMAP
from benchpost.benchmarks.charts.kinds.runs import BOX, CDF

KINDS = {kind.name: kind for kind in (BAR, COLUMN, LINE_CHART, SCATTER, HEATMAP, BOX, CDF)}
