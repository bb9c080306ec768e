"""``:reader:``, and the functions that ``benchpost_readers`` names."""

import re

import pytest

from tests.benchmarks.files import load
from tests.benchmarks.tables import problem, quote, shown
from tests.sites import ROOT, Site

LINES = """
def read(path):
    for line in path.read_text().splitlines():
        name, *runs = line.split()
        yield {"Name": name, "Time (s)": [float(run) for run in runs]}
"""
FRAME = """
class Frame:
    def to_dicts(self):
        return [{"Name": "a", "V": 1.5}, {"Name": "b", "V": float("nan")}]

def read(path):
    return Frame()
"""


def loaded(folder, code, target="own:read", **options):
    files = {"own.py": code, "r.log": "a 1 3\nb 5 7\n"}
    return load(folder, files, {"own": target}, **{"data": "r.log", "reader": "own"} | options)


def test_its_rows_are_those_of_any_file(tmp_path):
    table = loaded(tmp_path, LINES, better="lower", baseline="b", compare="speedup")
    assert shown(table)["Speedup"][0].startswith("3.0")
    assert table.column("Time (s)").cells[0].quantity.samples == (1, 3)


def test_it_may_return_a_data_frame(tmp_path):
    assert shown(loaded(tmp_path, FRAME)) == {"Name": ["a", "b"], "V": ["1.5", ""]}


@pytest.mark.parametrize(
    ("code", "target", "said"),
    [
        ("def read(path):\n    return 1 / 0", "own:read", "own.py:2"),
        ("def read(path:", "own:read", "SyntaxError"),
        ("def read(path):\n    raise SystemExit", "own:read", 'fails on "r.log"'),
        ("def read(path):\n    return {}", "own:read", "returns a dict"),
        ("def read(path):\n    return []", "own:read", "finds no results"),
        ("", "own:read", 'no function "read"'),
        ("", "absent:read", 'no module "absent"'),
        ("", "own.read", '"module:function"'),
    ],
)
def test_a_fault_is_explained(tmp_path, code, target, said):
    assert said in problem(loaded, tmp_path, code, target).text


def test_a_named_reader_is_the_only_one_that_is_tried(tmp_path):
    assert "hyperfine" in problem(loaded, tmp_path, "", reader="hyperfine").message
    assert '"hyperfine"' in problem(loaded, tmp_path, "", reader="hyperfin").remedy


def test_a_page_follows_its_reader(tmp_path):
    page = "# T\n\n```{benchmark} C\n:name: t\n:data: r.log\n:reader: own\n```\n\nIs {bench}`t[a]`."
    site = Site(tmp_path).configure(
        extensions=["myst_parser", "benchpost.benchmarks"],
        html_theme="basic",
        benchpost_readers={"own": "own:read"},
    )
    site.write({"index.md": page, "own.py": LINES, "r.log": "a 1 3\nb 5 7\n"})
    assert "Is 2.00" in site.build().page().text
    site.write({"own.py": LINES.replace("float(run)", "2 * float(run)")})
    assert "Is 4.00" in site.build().page().text


def test_the_example_of_the_manual(tmp_path):
    manual = (ROOT / "docs/benchmarks-data.md").read_text("utf-8")
    code, lines = re.search(
        r"```python\n(.*?)```.*?```markdown\n(.*?)```", manual, re.DOTALL
    ).groups()
    files = {
        "readers.py": code,
        "results/duckdb.json": {"result": [[9, 4, 5], [None] * 3, [9, 9, 8]]},
        "results/other.json": {"result": [[9, 3, 2], [9, 1, 1], [9, 1, 2]]},
    }
    options = dict(re.findall(r":(\w+): (.*)", lines))
    table = load(tmp_path, files, {"clickbench": "readers:clickbench"}, **options)
    assert quote(table, "[Geomean, other][Speedup]") == "4.00×‡"
