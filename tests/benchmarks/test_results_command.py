"""``benchpost results``."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from tests.benchmarks.files import write
from tests.sites import ROOT, Site

FILES = {
    f"{side}/{task}.csv": f"Case,Time (ms)\nsmall,{time}\nlarge,{time * 10}\n"
    for side, times in {"before": (8, 9), "after": (4, 1.125)}.items()
    for task, time in zip(("parse", "write"), times, strict=True)
}


@pytest.fixture
def results(tmp_path, monkeypatch):
    write(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["results", *arguments])


def test_two_folders_are_compared_with_the_first(results):
    report = json.loads(results("before", "after", "--format", "json").stdout)
    changes = [row["Change"]["value"] for row in report["rows"] if row["File"] == "after"]
    assert changes == [-50, -50, -87.5, -87.5]
    assert report["summary"].popitem()[1]["Change"]["value"] == pytest.approx(-75)
    assert [guess["value"] for guess in report["guesses"]] == ["Time (ms) = lower"]


def test_an_option_is_a_flag_and_settles_a_guess(results):
    said = results("before as Old", "after as New", "--better", "lower", "--compare", "speedup")
    assert "8.00×" in said.stdout
    assert "guess" not in said.stdout
    assert "|" in results("before", "--format", "markdown").stdout


def test_the_directive_builds_as_it_is_printed(results, tmp_path):
    directive = results("before", "after", "--format", "directive").stdout
    site = Site(tmp_path / "site").configure(
        extensions=["myst_parser", "benchpost.benchmarks"],
        html_theme="basic",
        myst_enable_extensions=["colon_fence"],
    )
    build = site.write({"index.md": f"# T\n\n{directive}", **FILES}).build()
    assert not build.warnings
    assert "−87.5%" in build.page().text


def test_a_fault_is_one_message(results):
    said = results("befor")
    assert (said.exit_code, said.stdout) == (1, "")
    assert '"before"' in said.stderr
    assert "twice" in results("before", "--better", "lower", "--better", "higher").stderr


def test_it_needs_no_sphinx():
    code = "import sys, benchpost.cli.results, benchpost.benchmarks.present.report\n"
    code += "sys.exit('sphinx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "_ext", check=True)
