"""The measures. Each gives the rows of one result file, with its own baseline among them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from benchmarks.preview import time_preview
from benchmarks.tools import BENCHPOST, SPHINX, ZENSICAL, Site

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from benchmarks.measure import Usage
    from benchmarks.tools import Tool

Row = dict[str, Any]
CPU, CLOCK, MEMORY, TIME = "CPU (s)", "Clock (s)", "Peak memory (MB)", "Time (s)"
RESTORED = "restored cache"
ANY_BUILD, EDITED = "any build", "one post edited"


@dataclass(frozen=True)
class Result:
    site: str
    """The site's size in words."""
    rows: list[Row]
    tools: list[Tool]


def size(posts: int, tutorials: int) -> str:
    return f"{posts:,} posts, {tutorials:,} tutorials"


def span(sizes: list[int], what: str) -> str:
    return f"{sizes[0]:,} to {sizes[1]:,} {what}"


@dataclass
class Trial:
    tools: dict[str, Tool]
    generator: Path
    scratch: Path
    posts: int
    tutorials: int
    runs: int
    sphinx_runs: int
    post_growth: list[int]
    tutorial_growth: list[int]
    illustrated_posts: int
    _count: int = field(default=0, init=False)

    def cold(self) -> Result:
        return self._result([{"Tool": name, **_columns(runs)} for name, runs in self._cold.items()])

    def rebuild(self) -> Result:
        rows = []
        for name, cold in self._cold.items():
            case = EDITED if name in self._edited else ANY_BUILD
            rows.append({"Case": f"{name}, {case}", **_columns(self._edited.get(name, cold))})
        label, site = f"{BENCHPOST}, {RESTORED}", self._sites[BENCHPOST]
        restored = [_run(label, site.build_restored) for _ in range(self.runs)]
        rows.insert(1, {"Case": label, **_columns(restored)})
        rows.append({"Case": f"{ZENSICAL}, no cache", **_columns(self._cold[ZENSICAL])})
        return self._result(rows)

    def pictures(self) -> Result:
        site = self._site(BENCHPOST, self.illustrated_posts, 0)
        site.illustrate()
        cases = {
            "Website, no cache": site.build_cold,
            "Website, restored cache, one post edited": site.build_restored,
            "Book, first time": site.print_book,
            "Book, nothing changed": site.print_book,
        }
        runs = [
            {case: _run(case, build) for case, build in cases.items()} for _ in range(self.runs)
        ]
        rows = [{"Case": case, **_columns([run[case] for run in runs])} for case in cases]
        return Result(f"{self.illustrated_posts} posts with pictures", rows, self._named(BENCHPOST))

    def preview(self) -> Result:
        tools, rows = [tool for tool in self.tools.values() if tool.preview], []
        for tool in tools:
            waits = time_preview(self._sites[tool.name], saves=self.runs)
            print(f"{tool.name}, preview: {max(waits):.2f} s at most", flush=True)
            rows.append({"Tool": tool.name, TIME: [round(seconds, 3) for seconds in waits]})
        return Result(size(self.posts, self.tutorials), rows, tools)

    def growth_in_posts(self) -> Result:
        sizes = [(posts, min(self.tutorials, *self.post_growth)) for posts in self.post_growth]
        return self._growth(span(self.post_growth, "posts"), sizes)

    def growth_in_tutorials(self) -> Result:
        # A generator needs as many posts as tutorials. More would hide the sidebar's cost.
        sizes = [(count, count) for count in self.tutorial_growth]
        return self._growth(span(self.tutorial_growth, "tutorials"), sizes)

    def _growth(self, description: str, sizes: list[tuple[int, int]]) -> Result:
        sites = {size(*one): self._site(BENCHPOST, *one) for one in sizes}
        usages = self._in_turn(sites)
        rows = [
            {"Site": label, "Pages": sites[name].pages, **_columns(usages[name])}
            for label, name in zip(("Small", "Large"), sites, strict=True)
        ]
        return Result(description, rows, self._named(BENCHPOST))

    @cached_property
    def _sites(self) -> dict[str, Site]:
        return {name: self._site(name, self.posts, self.tutorials) for name in self.tools}

    @cached_property
    def _cold(self) -> dict[str, list[Usage]]:
        return self._in_turn(self._sites)

    @cached_property
    def _edited(self) -> dict[str, list[Usage]]:
        return {
            name: [_run(f"{name}, {EDITED}", self._sites[name].build_edited) for _ in cold]
            for name, cold in self._cold.items()
            if self.tools[name].is_incremental
        }

    def _in_turn(self, sites: dict[str, Site]) -> dict[str, list[Usage]]:
        """Cold builds, alternating so that a busy spell slows all alike."""
        usages: dict[str, list[Usage]] = {name: [] for name in sites}
        for number in range(max(self.runs, self.sphinx_runs)):
            for name, site in sites.items():
                if number < (self.sphinx_runs if name == SPHINX else self.runs):
                    usages[name].append(_run(f"{name}, cold", site.build_cold))
        return usages

    def _site(self, tool: str, posts: int, tutorials: int) -> Site:
        self._count += 1
        folder = self.scratch / str(self._count)
        return Site(self.tools[tool], self.generator, folder, posts, tutorials)

    def _named(self, *names: str) -> list[Tool]:
        return [self.tools[name] for name in names]

    def _result(self, rows: list[Row]) -> Result:
        return Result(size(self.posts, self.tutorials), rows, list(self.tools.values()))


MEASURES: dict[str, Callable[[Trial], Result]] = {
    "cold": Trial.cold,
    "rebuild": Trial.rebuild,
    "preview": Trial.preview,
    "pictures": Trial.pictures,
    "post-growth": Trial.growth_in_posts,
    "tutorial-growth": Trial.growth_in_tutorials,
}


def _run(label: str, build: Callable[[], Usage]) -> Usage:
    usage = build()
    print(f"{label}: {usage.cpu_seconds:.2f} s of CPU, {usage.peak_megabytes:.0f} MB", flush=True)
    return usage


def _columns(usages: list[Usage]) -> dict[str, list[float]]:
    return {
        CPU: [round(usage.cpu_seconds, 3) for usage in usages],
        CLOCK: [round(usage.wall_seconds, 3) for usage in usages],
        MEMORY: [round(usage.peak_megabytes, 1) for usage in usages],
    }
