"""Compare ``benchpost pdf`` with Sphinx's ``make latexpdf`` through xelatex.

Run ``python -m benchmarks.pdf_speed CORPUS``, where CORPUS is a checkout of DeepSpeed or any
folder with a ``blogs`` folder of Markdown posts. It needs xelatex and latexmk.
"""

from __future__ import annotations

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from pypdf import PdfReader

RESULTS = Path(__file__).parent / "results"

# What stock Sphinx with xelatex cannot print: these pictures, and Chinese or Japanese.
_BEYOND_LATEX = re.compile(r"\.(?:svg|gif|webp)\b|!\[[^\]]*\]\(http|[\u3040-\u9fff]{4}", re.I)
_BENCHPOST = 'extensions = ["benchpost"]'
_STOCK = 'extensions = ["myst_parser"]\nmyst_enable_extensions = ["dollarmath"]'


@dataclass(frozen=True)
class Route:
    name: str
    settings: str
    arguments: tuple[str, ...]
    output: str


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    peak_megabytes: float
    pages: int
    pictures: int


_LATEXPDF = ("-m", "sphinx", "-M", "latexpdf", ".", "_build")
OURS = Route("benchpost pdf", _BENCHPOST, ("-m", "benchpost", "pdf"), "_build/pdf/posts.pdf")
ROUTES = (
    Route("latexpdf (stock Sphinx)", _STOCK, _LATEXPDF, "_build/latex/posts.pdf"),
    Route("latexpdf (same content)", _BENCHPOST, _LATEXPDF, "_build/latex/posts.pdf"),
    OURS,
)


def make_site(corpus: Path, site: Path, *, only_for_latex: bool) -> int:
    """Copy the posts and their pictures, and return how many posts there are."""
    for folder in ("blogs", "docs/assets"):
        if (corpus / folder).is_dir():
            shutil.copytree(corpus / folder, site / folder)
    (site / "blogs/README.md").unlink(missing_ok=True)
    names = []
    for path in sorted(site.glob("blogs/**/*.md")):
        if only_for_latex and _BEYOND_LATEX.search(path.read_text("utf-8")):
            path.unlink()
        else:
            names.append(path.relative_to(site).as_posix())
    (site / "index.md").write_text("\n".join(["# Posts", "```{toctree}", *names, "```"]), "utf-8")
    return len(names)


def measure(route: Route, site: Path) -> Run:
    """One cold build. The usage covers every process that the build starts."""
    shutil.rmtree(site / "_build", ignore_errors=True)
    conf = f'project = "Posts"\nlatex_engine = "xelatex"\n{route.settings}\n'
    (site / "conf.py").write_text(conf, "utf-8")
    with (site.parent / "log.txt").open("w+", encoding="utf-8", errors="replace") as log:
        command = [sys.executable, *route.arguments]
        process = subprocess.Popen(
            command, cwd=site, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()[-3000:]}\n{route.name} failed")
    pages = PdfReader(site / route.output).pages
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * bytes_per_unit / 1e6,
        len(pages),
        sum(len(cast("Any", page["/Resources"]).get("/XObject", ())) for page in pages),
    )


def save(name: str, posts: int, runs: dict[Route, list[Run]]) -> None:
    RESULTS.mkdir(exist_ok=True)
    with (RESULTS / name).open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        count = len(next(iter(runs.values())))
        headings = [f"Run {number}" for number in range(1, count + 1)]
        table.writerow(["Route", "Posts", "Pages", "Pictures", "Peak memory", *headings])
        for route, own in runs.items():
            memory = f"{max(run.peak_megabytes for run in own):.0f} MB"
            times = [f"{run.cpu_seconds:.2f} s" for run in own]
            table.writerow([route.name, posts, own[0].pages, own[0].pictures, memory, *times])
    print((RESULTS / name).read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=os.environ.get("BENCHPOST_CORPUS"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.corpus or not (arguments.corpus / "blogs").is_dir():
        parser.error("name a folder that holds blogs/, or set BENCHPOST_CORPUS")
    if missing := [tool for tool in ("xelatex", "latexmk", "make") if not shutil.which(tool)]:
        parser.error(f"install {' and '.join(missing)}")
    for name, routes in (("pdf_speed.csv", ROUTES), ("pdf_book.csv", (OURS,))):
        with TemporaryDirectory() as scratch:
            site = Path(scratch, "site")
            posts = make_site(arguments.corpus, site, only_for_latex=len(routes) > 1)
            runs: dict[Route, list[Run]] = {route: [] for route in routes}
            for _ in range(arguments.runs):  # In turn, so that a busy spell slows all alike.
                for route in routes:
                    runs[route].append(measure(route, site))
            save(name, posts, runs)


if __name__ == "__main__":
    main()
