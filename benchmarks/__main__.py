"""``python -m benchmarks``, which ``make bench`` runs."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import results, tools
from benchmarks.measures import MEASURES, Trial

_HERE = Path(__file__).parent.resolve()
_YEAR_2100 = 4_102_444_800
_OWN_GENERATOR = _HERE / "generate.py"
_OPTIONAL = {"mkdocs": tools.mkdocs, "sphinx": tools.stock_sphinx, "hugo": tools.hugo}


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Compare Benchpost's speed with other site generators'.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--measures", nargs="+", choices=MEASURES, default=list(MEASURES), help="what to measure")
    add("--without", nargs="+", choices=_OPTIONAL, default=[], help="tools to leave out")
    add("--posts", type=_count, default=1000, help="posts in the site")
    add("--tutorials", type=_count, default=20, help="tutorials in the site")
    for name, sizes in (("post", [500, 5000]), ("tutorial", [50, 500])):
        pair = ("SMALL", "LARGE")
        add(f"--{name}-growth", type=_count, nargs=2, metavar=pair, default=sizes, help=f"{name}s")
    add("--illustrated-posts", type=_count, default=40, help="posts in the site with pictures")
    add("--runs", type=_count, default=3, help="runs of each build")
    add("--sphinx-runs", type=_count, default=1, help="the same for stock Sphinx, which is slow")
    add("--generator", type=Path, default=_OWN_GENERATOR, help="a script with generate.py's usage")
    add("--results", type=Path, default=_HERE / "results", help="the folder to save in")
    given = parser.parse_args()
    if not given.generator.is_file():
        parser.error(f"there is no file {given.generator}")
    if given.posts < given.tutorials:
        parser.error("--posts must be at least --tutorials")
    if any(small >= large for small, large in (given.post_growth, given.tutorial_growth)):
        parser.error("a growth goes from the smaller size to the larger")
    return given


def _tools(measures: list[str], without: list[str]) -> dict[str, tools.Tool]:
    found: list[tools.Tool | None] = [tools.benchpost()]
    if {"cold", "rebuild", "preview"}.intersection(measures):
        found.append(tools.zensical())
        found += [tool() for name, tool in _OPTIONAL.items() if name not in without]
    return {tool.name: tool for tool in found if tool}


def main() -> None:
    given = _arguments()
    generator = given.generator.resolve()
    # A post a day runs into the future on a large site, and those posts would be withheld.
    os.environ["SOURCE_DATE_EPOCH"] = str(_YEAR_2100)
    # Outside the repository, whose history and settings a build might otherwise read.
    with TemporaryDirectory(prefix="benchpost-bench-") as scratch:
        trial = Trial(
            _tools(given.measures, given.without),
            generator,
            Path(scratch),
            given.posts,
            given.tutorials,
            given.runs,
            given.sphinx_runs,
            given.post_growth,
            given.tutorial_growth,
            given.illustrated_posts,
        )
        for name in given.measures:
            result = MEASURES[name](trial)
            results.save(given.results, name, result, is_own_generator=generator == _OWN_GENERATOR)
    print(f"The results are in {given.results}.")


if __name__ == "__main__":
    main()
