"""What captions, notes and charts say, in the language of the page."""

from __future__ import annotations

from benchpost.util.labels import translatable, translate

_PHRASES = {
    "lower": translatable("Lower is better."),
    "higher": translatable("Higher is better."),
    "arrows": translatable("↑ higher is better, ↓ lower is better."),
    "baseline": translatable("Baseline: {}."),
    "baselines": translatable("Baseline: {}, in each group."),
    "best": translatable("The best value is highlighted."),
    "best across": translatable("The best value in each row is highlighted."),
    "spread": translatable("± is one standard deviation over {} runs."),
    "noise": translatable(
        "† Within the noise: Welch’s t-test finds no difference from the baseline (p ≥ 0.05)."
    ),
    "interval": translatable("± is the 95% confidence interval over {} runs."),
    "median interval": translatable(
        "± reaches the farther end of the median’s 95% confidence interval over {} runs."
    ),
    "medians": translatable("Medians are of {} runs."),
    "too few for interval": translatable(
        "A median of fewer than 6 runs has no confidence interval."
    ),
    "rank noise": translatable(
        "† Within the noise: the Mann–Whitney test finds no difference from the baseline (p ≥ "
        "0.05)."
    ),
    "too few for ranks": translatable("It takes 4 runs on each side to find one."),
    "previous": translatable("Baseline: the row above."),
    "previous in group": translatable("Baseline: the row before, in each group."),
    "inline": translatable("In brackets: {}."),
    "summary mean": translatable("Mean"),
    "summary median": translatable("Median"),
    "summary geomean": translatable("Geomean"),
    "summary min": translatable("Minimum"),
    "summary max": translatable("Maximum"),
    "summary sum": translatable("Total"),
    "summary range": translatable("Range"),
    "range": translatable("{} to {}"),
    "said lower": translatable("{} lower"),
    "said higher": translatable("{} higher"),
    "said faster": translatable("{} faster"),
    "said slower": translatable("{} slower"),
    "said better": translatable("{} better"),
    "said worse": translatable("{} worse"),
    "said as high": translatable("{} as high"),
    "said as fast": translatable("{} as fast"),
    "said as good": translatable("{} as good"),
    "said same": translatable("the same"),
    "said noise": translatable("not measurably different"),
    "about value": translatable("{} ({})"),
    "about cell": translatable("{}: {}."),
    "about all": translatable("{}, in all rows."),
    "about summary": translatable("{}."),
    "about comparison": translatable("{}: {} against {}."),
    "partial": translatable("‡ Leaves out runs or cells that have no result."),
    "download": translatable("Download CSV"),
    "bar": translatable("Bar chart of {}."),
    "line": translatable("Line chart of {}."),
    "column": translatable("Column chart of {}."),
    "scatter": translatable("Scatter plot of {}."),
    "heatmap": translatable("Heatmap of {}."),
    "box": translatable("Box plot of {}."),
    "over": translatable("{} over {}"),
    "by": translatable("{} by {}"),
    "highest": translatable("Highest: {}."),
    "lowest": translatable("Lowest: {}."),
    "highest mean": translatable("Highest on average: {}."),
    "lowest mean": translatable("Lowest on average: {}."),
    "trend": translatable("from {} at {} to {} at {}"),
    "peak": translatable(", with a peak of {} at {}"),
    "trough": translatable(", with a low of {} at {}"),
    "stop": translatable("."),
    "more": translatable("and {} more"),
    "frontier": translatable("Pareto frontier"),
    "on frontier": translatable("On the frontier: {}."),
    "lower on axis": translatable("lower is better"),
    "higher on axis": translatable("higher is better"),
    "labelled": translatable("Point labels: {}"),
    "partly labelled": translatable("Point labels, where there is room: {}"),
    "undrawn": translatable("No result for {}"),
    "quartiles": translatable("median {}, quartiles {} and {}, {} runs"),
    "each run": translatable("Each run"),
    "boxes": translatable(
        "Each box spans the middle half of the runs, and is divided at the median. Whiskers "
        "reach the last run within 1.5 times its length."
    ),
    "whiskers": translatable("Error bars and bands show the spread."),
    "data": translatable("Table of the data"),
    "log": translatable("log scale"),
    "model": translatable("Model"),
    "hardware": translatable("Hardware"),
    "software": translatable("Software"),
    "commit": translatable("Commit"),
    "command": translatable("Command"),
    "date": translatable("Date"),
    "source": translatable("Source"),
}


def words_for(language: str) -> dict[str, str]:
    """Each phrase in a language, by its key."""
    return {key: translate(phrase, language) for key, phrase in _PHRASES.items()}
