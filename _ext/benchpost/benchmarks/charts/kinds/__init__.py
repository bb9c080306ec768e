"""The kinds of chart. Each module has a ``KIND``."""

from benchpost.benchmarks.charts.kinds import bar, box, column, heatmap, line, scatter

KINDS = {module.KIND.name: module.KIND for module in (bar, column, line, scatter, heatmap, box)}
