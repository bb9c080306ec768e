"""Judge saved results against the project's targets. A ratio never spans two runs."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchmarks.measures import ANY_BUILD, CPU, EDITED, MEMORY, PAGE, TIME, UNCHANGED, size, span
from benchmarks.tools import BENCHPOST, MKDOCS, SPHINX

if TYPE_CHECKING:
    from collections.abc import Mapping

POSTS, TUTORIALS = 1000, 20
POST_GROWTH, TUTORIAL_GROWTH = [500, 5000], [50, 500]


@dataclass(frozen=True)
class Target:
    name: str
    measure: str
    row: str
    baseline: str | None
    limit: float
    column: str = CPU
    site: str = size(POSTS, TUTORIALS)

    def value(self, rows: list[dict[str, Any]]) -> float | None:
        """The ratio of the means or, with no baseline, the worst run."""
        runs: dict[str, list[float]] = {next(iter(row.values())): row[self.column] for row in rows}
        if self.row not in runs or (self.baseline and self.baseline not in runs):
            return None
        own = runs[self.row]
        return fmean(own) / fmean(runs[self.baseline]) if self.baseline else max(own)

    def show(self, value: float) -> str:
        if not self.baseline:
            return f"{value:.0f} MB"
        return f"{value:.3g}×" if value > 0.2 else f"1/{1 / value:.1f}".removesuffix(".0")


_OURS, _THEIRS = f"{BENCHPOST}, ", f"{MKDOCS}, {ANY_BUILD}"
TARGETS = (
    Target("Cold build, against MkDocs", "cold", BENCHPOST, MKDOCS, 1),
    Target("Cold build, against stock Sphinx", "cold", BENCHPOST, SPHINX, 1 / 10),
    Target("One post edited, against MkDocs", "rebuild", _OURS + EDITED, _THEIRS, 1 / 15),
    Target("Nothing changed, against MkDocs", "rebuild", _OURS + UNCHANGED, _THEIRS, 1 / 25),
    Target("Preview, against MkDocs", "preview", _OURS + PAGE, _THEIRS, 1 / 100, TIME),
    Target("Cold peak memory", "cold", BENCHPOST, None, 250, MEMORY),
    Target("Growth in posts", "post-growth", "Large", "Small", 12, site=span(POST_GROWTH, "posts")),
    Target(
        "Growth in tutorials",
        "tutorial-growth",
        "Large",
        "Small",
        12,
        site=span(TUTORIAL_GROWTH, "tutorials"),
    ),
)


def judge(saved: Mapping[str, dict[str, Any]]) -> list[dict[str, str]]:
    """A row for each target, from the result files' content by measure."""
    rows = []
    for target in TARGETS:
        result = saved.get(target.measure, {"results": []})
        value = target.value(result["results"])
        if value is None:
            verdict = "not measured"
        elif result["model"] != target.site:
            verdict = "measured at another size"
        else:
            verdict = "met" if value <= target.limit else "missed"
        rows.append(
            {
                "Measure": target.name,
                "Target": f"at most {target.show(target.limit)}",
                "Measured": "N/A" if value is None else target.show(value),
                "Verdict": verdict,
            }
        )
    return rows
