"""Folders, patterns, workbooks, documents and the layouts of JSON."""

import gzip
import io
import random
import zipfile

import pytest

from benchpost.benchmarks.read import data, patterns, source
from tests.benchmarks.files import load
from tests.benchmarks.tables import pasted, problem, shown
from tests.sites import Site

CSV = "tool,cost,gain\nold,10.5,1\nnew,8.5,2\n"
EXPECTED = {"tool": ["old", "new"], "cost": ["10.5", "8.5"], "gain": ["1", "2"]}
NAMES, ROWS = ["tool", "cost", "gain"], [["old", 10.5, 1], ["new", 8.5, 2]]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
MARKDOWN = "| tool | cost | gain |\n|:--|--:|--:|\n| `old` | 10.5 | 1 |\n| new | **8.5** | 2 |\n"


def workbook(extra="", **sheets):
    def cell(column, row, value):
        inner = f"<is><t>{value}</t></is>" if isinstance(value, str) else f"<v>{value}</v>"
        kind = ' t="inlineStr"' * isinstance(value, str)
        return f'<c r="{"ABCDE"[column]}{row}"{kind}>{inner}</c>'

    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        listed = links = ""
        for at, (name, rows) in enumerate(sheets.items(), 1):
            listed += f'<sheet name="{name}" sheetId="{at}" r:id="s{at}"/>'
            links += (
                f'<Relationship Id="s{at}" Type="{OFFICE}/worksheet" Target="worksheets/{at}.xml"/>'
            )
            lines = "".join(
                f'<row r="{y}">{"".join(cell(x, y, value) for x, value in enumerate(row))}</row>'
                for y, row in enumerate(rows, 1)
            )
            content = f"<worksheet><sheetData>{lines}{extra}</sheetData></worksheet>"
            archive.writestr(f"xl/worksheets/{at}.xml", content)
        book = f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>'
        archive.writestr("xl/workbook.xml", book)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        main = f'<Relationship Id="w" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
    return data.getvalue()


OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SAME = {
    "gzip": (gzip.compress(CSV.encode()), ""),
    "workbook": (workbook(Data=[["Costs"], [], NAMES, *ROWS], Empty=[], Notes=[["Read me"]]), ""),
    "named sheet": (workbook(Notes=[["a"], [1]], Data=[NAMES, *ROWS]), "Data"),
    "markdown": (f"# Results\n\nAs of today, on a | b.\n\n{MARKDOWN}\nThat is all.\n", ""),
    "named table": (f"# A\n\na | b\n-|-\n1 | 2\n\n## B c\n\n{MARKDOWN}", "b c"),
    "html": (
        "<table>"
        + "".join(f"<tr>{''.join(f'<td>{x}' for x in row)}" for row in (NAMES, *ROWS))
        + "</table>",
        "",
    ),
    "aligned": ("  tool  cost  gain\n0  old  10.5     1\n1  new   8.5     2\n", ""),
    "filtered index": (",tool,cost,gain\n7,old,10.5,1\n3,new,8.5,2\n", ""),
    "columns": ({name: {"7": a, "3": b} for name, a, b in zip(NAMES, *ROWS, strict=True)}, ""),
    "index": (dict(enumerate(RECORDS)), ""),
    "split": ({"columns": NAMES, "index": [0, 1], "data": ROWS}, ""),
    "table": ({"schema": {}, "data": [{"index": i} | x for i, x in enumerate(RECORDS)]}, ""),
    "lists": ({name: values for name, *values in zip(NAMES, *ROWS, strict=True)}, ""),
    "rows": ([NAMES, *ROWS], ""),
    "unused fields": ([each | {"raw": [[1, 2]], "logs": [{"a": 1}]} for each in RECORDS], ""),
    "path": ({"a.b": {"c": [{"d": RECORDS}]}, "other": [{"x": 1}]}, "a.b.c.0.d"),
    "path through a list": (
        {
            "runs": [
                {"tool": tool, "sum": {"cost": cost, "gain": gain}} for tool, cost, gain in ROWS
            ]
        },
        "runs.sum",
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_each_format_gives_the_same_table(tmp_path, name):
    content, records = SAME[name]
    options = {"records": records} if records else {}
    assert shown(load(tmp_path, {"r": content}, data="r", **options)) == EXPECTED


def test_a_point_in_a_workbook_is_decimal_for_certain_only_in_a_number(tmp_path):
    as_text = {"r": workbook(Data=[NAMES, ["old", "21,5", "1.200"]])}
    assert "could be 1200 or 1.200" in problem(load, tmp_path, as_text, data="r").message
    as_number = {"r": workbook(Data=[NAMES, ["old", "0,1", 1.125]])}
    assert shown(load(tmp_path, as_number, data="r"))["gain"] == ["1.125"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (",t,t\n,lo,hi\ntool,,\na,1,2\n", {"tool": ["a"], "t lo": ["1"], "t hi": ["2"]}),
        (
            ",A,,B,\nN,t,u,t,u\na,1,2,3,4\n",
            {"N": ["a"], "A t": ["1"], "A u": ["2"], "B t": ["3"], "B u": ["4"]},
        ),
        ({"results": {"a": {"t": 1}}, "config": {"model": "m"}}, {"": ["a"], "t": ["1"]}),
        ({"a": {"1": 5, "8": 3}, "b": {"1": 4, "8": 2}}, {"": [*"ab"], "1": [*"54"], "8": [*"32"]}),
        ({"t_ms": {"a": 1, "b": 2}}, {"": ["a", "b"], "t_ms": ["1 ms", "2 ms"]}),
        ({"n": "a", "t": [2, 2], "shape": [8, 4]}, {"n": ["a"], "t": ["2 ± 0"], "shape": ["8, 4"]}),
        ("N,3.9,3.10\na,1.5,2.5\n", {"N": ["a"], "3.9": ["1.5"], "3.10": ["2.5"]}),
        ({"old": 10.5, "new": 8.5}, {"File": ["r"], "old": ["10.5"], "new": ["8.5"]}),
        ("a|t\n-|-\n__init__ a*b*c List<int>|1\n", {"a": ["__init__ a*b*c List<int>"], "t": ["1"]}),
    ],
)
def test_rows_and_columns_are_not_mistaken(tmp_path, content, expected):
    assert shown(pasted(load, tmp_path, {"r": content}, data="r")) == expected


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        (gzip.compress(CSV.encode())[:-9], {}, "cut short"),
        (workbook(A=[NAMES, *ROWS], B=[NAMES, *ROWS]), {}, "name one in :records:"),
        (workbook(Data=[NAMES, *ROWS]), {"records": "Date"}, 'did you mean "Data"'),
        (workbook('<row><c r="XFD999999"><v>1</v></c></row>', A=[NAMES]), {}, "1,000,000 values"),
        (workbook('<row><c r="A2"><f>1+1</f><v/></c></row>', A=[NAMES]), {}, "never calculated"),
        (f"# A\n{MARKDOWN}\n# B\n{MARKDOWN}", {}, "holds 2 tables"),
        (f"{MARKDOWN}a log line\n| late | 1 | 2 |\n", {}, "cut off from its table"),
        ({"a": RECORDS, "b": RECORDS}, {}, '":records: a"'),
        ({"results": RECORDS}, {"records": "result"}, 'did you mean "results"'),
        (CSV, {"records": "a"}, "no parts for :records:"),
        (workbook(A=[["a", "mean", 1.5], ["b", "max", 2.5]]), {}, "has no header"),
        (ROWS, {}, "columns have no names"),
        (b"PAR1\0", {}, "name your own reader"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_its_cause(tmp_path, content, options, said):
    found = problem(load, tmp_path, {"r": content}, data="r", **options)
    assert said in found.text
    assert found.path == tmp_path / "r"


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: workbook(data.decode(), A=[])])
def test_the_unpacked_size_is_limited(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(source, "MAX_MEGABYTES", 1)
    found = problem(load, tmp_path, {"r": pack(b" " * 1_000_001)}, data="r")
    assert "unpacked, the file is over the limit" in found.text


@pytest.mark.parametrize(
    ("module", "limit", "value", "said"),
    [
        (patterns, "MAX_FILES", 2, "there are 3 files"),
        (patterns, "MAX_NAMES", 2, "to look through"),
        (data, "MAX_TOTAL_MEGABYTES", 0.0001, "together, the files"),
    ],
)
def test_a_folder_is_limited(tmp_path, monkeypatch, module, limit, value, said):
    monkeypatch.setattr(module, limit, value)
    assert said in problem(load, tmp_path, {f"r/{x}": CSV for x in "abc"}, data="r").text


def test_names_in_a_path_become_labels_in_natural_order(tmp_path):
    runs = [(c, engine, t * c) for c in (16, 8) for engine, t in (("trt_llm", 1.5), ("old", 3.0))]
    random.Random(1).shuffle(runs)
    files = {f"r/c{c}_{engine}.json": {"id": f"{engine}{c}", "t": t} for c, engine, t in runs}
    options = {"better": "lower", "baseline": "old", "compare": "speedup"}
    table = load(tmp_path, files, data="r/c{Clients}_{Engine}.json", **options)
    assert table.keys() == [("8", "old"), ("8", "trt_llm"), ("16", "old"), ("16", "trt_llm")]
    assert shown(table)["Speedup"] == ["1.00×", "2.00×"] * 2


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("r", ["a", "b", "deep/a"]),
        ("r/*.csv*", ["a", "b"]),
        ("r/**/a.csv", ["a.csv", "deep"]),
        ("r/[b-c].csv.gz as B, r/deep as D", ["B", "D"]),
    ],
)
def test_folders_and_globs(tmp_path, data, expected):
    files = {"r/a.csv": CSV, "r/b.csv.gz": gzip.compress(CSV.encode()), "r/deep/a.csv": CSV}
    files |= dict.fromkeys(("r/.DS_Store", "r/README.md", "r/plot.png", "r/a.csv~"), "?")
    assert shown(load(tmp_path, files, data=data))["File"] == expected * 2


@pytest.mark.parametrize("data", ["before/r.csv, after/r.csv", "*/r.csv"])
def test_rows_of_different_files_are_merged_only_if_asked(tmp_path, data):
    files = {"before/r.csv": "Task,T\na,100\na,102\n", "after/r.csv": "Task,T\na,50\na,52\n"}
    columns = shown(load(tmp_path, files, data=data, runs="T", sort="T", decimals="0"))
    assert (columns["File"], columns["T"]) == (["after", "before"], ["51 ± 1", "101 ± 1"])
    assert load(tmp_path, files, data=data, runs="T", labels="Task").height == 1


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ("r/{A}_{B}.csv", '{A} could be "a" or "a_b"'),
        ("r/{tool}.csv", '"tool" is "a_b_c" in the path'),
        ("r/*.tsv", "no file fits"),
        ("r", "holds other things"),
    ],
)
def test_a_pattern_is_refused_with_its_cause(tmp_path, data, said):
    files = {"r/a_b_c.csv": CSV, "r/config.json": {"seed": 1}}
    assert said in problem(load, tmp_path, files, data=data).text


def test_files_compete_at_each_setting(tmp_path):
    files = {f"{n}.csv": f"Task,batch,T\nx,1,{t}.5\nx,8,{t}9.5\n" for n, t in (("a", 1), ("b", 2))}
    table = pasted(load, tmp_path, files, data="{Engine}.csv", better="lower")
    assert [column.name for column in table.labels] == ["Task", "batch", "Engine"]
    assert [text for text in shown(table)["T"] if "*" in text] == ["1.5*", "19.5*"]


def test_a_result_in_front_is_no_label(tmp_path):
    files = {"a.json": {"throughput": 120}, "b.json": {"throughput": 150}}
    table = load(tmp_path, files, data="*.json", better="higher")
    assert shown(table) == {"File": ["a", "b"], "throughput": ["120", "150*"]}


def test_adding_or_removing_a_file_rebuilds_the_page(tmp_path):
    page = "# Home\n\n```{benchmark}\n:data: {Day}/runs/*.csv\n```\n"
    site = Site(tmp_path).configure(extensions=["myst_parser", "benchpost.benchmarks"])
    site.write({"index.md": page, "mon/runs/a.csv": CSV, "tue/notes.txt": ""})
    for change, count in (({}, 2), ({"tue/runs/a.csv": CSV}, 4), ({"mon/runs/a.csv": None}, 2)):
        build = site.write(change).build()
        assert (len(build.page().select("tbody tr")), build.warnings) == (count, [])
