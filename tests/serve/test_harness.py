"""The harness behind ``make bench``: that it counts rightly, never how long anything takes."""

import json
import sys
from pathlib import Path

import pytest

from benchmarks import pictures, results, tools
from benchmarks.generate import FLAVOURS, site_files
from benchmarks.measure import measure
from benchmarks.measures import CPU, MEMORY, Result, size
from benchmarks.preview import time_preview
from tests.sites import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the harness needs wait4")


def test_a_page_depends_only_on_the_seed_and_its_name():
    small, large = (site_files(FLAVOURS["benchpost"], posts, 2) for posts in (3, 4))
    assert small.items() < large.items()
    assert small != site_files(FLAVOURS["benchpost"], 3, 2, seed=1)


def test_every_tool_gets_the_same_prose():
    def prose(flavour):
        page = site_files(flavour, 2, 0)[Path(flavour.content_folder, "blogs/page-00001.md")]
        return [line for line in page.splitlines() if line.endswith(".") and "](" not in line]

    first, *others = map(prose, FLAVOURS.values())
    assert len(first) == 45
    assert others == [first] * 3


def test_the_generated_site_builds_without_warnings(site):
    build = site.write(site_files(FLAVOURS["benchpost"], 2, 1)).build()
    assert build.warnings == []
    assert build.body("blogs/page-00001").select("table")


def test_a_child_process_is_counted(tmp_path):
    child = "import time\nheld = b'x' * 90_000_000\nwhile time.process_time() < 0.3: pass"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    usage = measure([sys.executable, "-c", parent], tmp_path)
    assert usage.cpu_seconds >= 0.3
    assert usage.peak_megabytes > 90


def test_a_failed_or_empty_build_gives_no_figure(tmp_path):
    with pytest.raises(SystemExit, match="its own words"):
        measure([sys.executable, "-c", "raise SystemExit('its own ' + 'words')"], tmp_path)
    idle = tools.Tool("Idle", "plain", (sys.executable, "-c", ""), "out", "1")
    site = tools.Site(idle, ROOT / "benchmarks/generate.py", tmp_path, 2, 1)
    with pytest.raises(SystemExit, match="fewer than 3 pages"):
        site.build_cold()


def test_every_run_is_saved(tmp_path):
    rows = [
        {"Tool": tools.BENCHPOST, CPU: [30, 34], MEMORY: [100, 260]},
        {"Tool": tools.MKDOCS, CPU: [40], MEMORY: [50]},
    ]
    results.save(tmp_path, "cold", Result(size(1000, 20), rows, []), is_own_generator=True)
    assert json.loads((tmp_path / "cold.json").read_text())["results"] == rows


def test_pictures_are_seeded_and_of_real_size(tmp_path):
    made = []
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        (post := tmp_path / name / "post.md").write_text("# Post\n")
        pictures.illustrate([post])
        made.append({path.name: path.read_bytes() for path in post.parent.iterdir()})
    assert made[0] == made[1]
    assert b"(post.png)" in made[0]["post.md"]
    assert len(made[0]["post.jpg"]) > 500_000


@pytest.mark.e2e
def test_a_preview_is_timed_until_it_serves_each_edit(tmp_path):
    site = tools.Site(tools.benchpost(), ROOT / "benchmarks/generate.py", tmp_path, 2, 1)
    assert site.address_of_post() == "/blogs/page-00001.html"
    assert len(time_preview(site, saves=2, idle_seconds=0)) == 2
