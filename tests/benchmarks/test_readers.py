import json
import statistics

import pytest

from benchpost.benchmarks.present.export import to_csv
from benchpost.benchmarks.read import formats
from benchpost.benchmarks.read.source import MAX_MEGABYTES, Source
from tests.benchmarks.tables import FIXTURES, make, problem, shown

CLEAN = "Set-up,Time (ms),Tokens\nPlain,2707.32,12288\nGrößer,649.5,512\n"
EXPECTED = {
    "Set-up": ["Plain", "Größer"],
    "Time": ["2707.32 ms", "649.5 ms"],
    "Tokens": ["12288", "512"],
}
RECORDS = [
    {"Set-up": "Plain", "Time (ms)": 2707.32, "Tokens": 12288},
    {"Set-up": "Größer", "Time (ms)": 649.5, "Tokens": 512},
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("2707", "2.707").replace("12288", "12.288"),
    "declared separator": "sep=;\n" + GERMAN,
    "title": "Results of March,,\n,,\n" + CLEAN,
    "bare title": "Results\n" + CLEAN,
    "preamble": "Exported,today\n\n" + CLEAN,
    "comment": "# made by a script, today\n" + CLEAN,
    "footer": CLEAN + "\nEnd of report\n",
    "footer set off": CLEAN + ",,\nEnd,,\n",
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "row of units": CLEAN.replace(" (ms),Tokens", ",Tokens\n,ms,"),
    "units said twice": CLEAN.replace("Tokens", "Tokens\n,ms,-"),
    "repeated header": CLEAN.replace("Größer", "Set-up,Time (ms),Tokens\nGrößer"),
    "pandas index": "," + CLEAN.replace("Plain", "0,Plain").replace("Größer", "1,Größer"),
    "colour codes": CLEAN.replace("Plain", "\x1b[32mPlain\x1b[0m"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "json": json.dumps(RECORDS),
    "json in a code fence": f"```json\n{json.dumps(RECORDS)}\n```",
    "json in an object": json.dumps({"results": RECORDS, "version": 2}).encode("utf-16"),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json strings": json.dumps([{k: str(v) for k, v in each.items()} for each in RECORDS]),
}


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "results.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_table(file, name):
    assert shown(make(file(VARIANTS[name]))) == EXPECTED


def test_last_rows_with_no_results_are_no_footer(file):
    table = make(file(CLEAN + "Failed,,\nSkipped,,\n\nEnd of report\n"))
    assert shown(table)["Set-up"] == ["Plain", "Größer", "Failed", "Skipped"]


@pytest.mark.parametrize(
    ("content", "line", "said"),
    [
        ("N;V\na;1,234\n", 2, "could be 1234 or 1.234"),
        ("Python;V\n3.11;1,234\n", 2, "could be 1234 or 1.234"),
        ("N;V\na;1.5\nb;2,5\n", 3, "one decimal mark"),
        ("<table><tr><th>N<th>T<th>M<tr><td>a<td>21,5<td>1.200</table>", 2, "1200 or 1.200"),
        ("N,V\na,1\nb,2,5\n", 3, "has 3 cells"),
        ("N,V,W\na,1,2\nb,2\nc,3,4\n", 3, "has 2 cells"),
        ('N,V\n"a,1\nb,2\n', 2, "never closed"),
        ("N,V\n", 1, "no rows"),
        ("", 1, "empty"),
        ("#\n# a, b\n# c\n", 3, "has one cell"),
        ("N,V\nGrößer,1".encode("cp1252"), 2, "not UTF-8"),
        (b"PK\3\4\0\0", 1, "no workbook"),
        (b"\x89PNG\0\0", 1, "not UTF-8 text"),
        ('[{"a": 1},\n{"a": 2},]', 2, "trailing comma"),
        ('// note\n[{"a": 1}]', 1, "any comment"),
        ('[{"a": 1, "a": 2}]', 1, 'the key "a" twice'),
        ("[[1, 2]]", 1, "holds no records"),
        ("[]", 1, "no results"),
        pytest.param("[" * 100_000, 1, "nest more than", id="deep"),
        ('{"results": [{"command": "a", "mean": null, "stddev": 1}]}', 1, "what hyperfine writes"),
    ],
)
def test_a_bad_file_is_named_with_its_line(file, content, line, said):
    path = file(content)
    found = problem(make, path)
    assert said in found.text
    assert (found.path, found.line) == (path, line)


def test_a_file_over_the_limit_is_not_read(file):
    path = file("")
    with path.open("wb") as sparse:
        sparse.truncate(MAX_MEGABYTES * 1_000_000 + 1)
    assert "over the limit" in problem(make, path).message


@pytest.mark.parametrize(
    "content", ["N,V\n" + "a,1\n" * 50 + '"open', json.dumps([{"a": [[]]}] * 50)]
)
def test_too_many_rows_are_refused_before_the_rest_is_read(file, content):
    assert "more than 20 rows" in problem(formats.read, Source(file(content), max_rows=20)).message


def test_lists_in_records_are_runs(file):
    records = [{"cpu": [1, 2, 6], "tool": "a"}, {"cpu": [2, None, 4], "tool": "b"}]
    table = make(file(json.dumps({"hardware": "2 cores", "rows": records})), median="cpu")
    assert shown(table) == {
        "tool": ["a", "b"],
        "cpu": ["3.000 ± 2.646", "3.000 ± 1.414‡"],
        "Median": ["2", "3‡"],
    }
    assert table.provenance == {"hardware": "2 cores"}


def test_the_download_is_unrounded_and_holds_no_formula(file):
    source = "=N,A,B,Note\n=1+1,1 s,2 s,@x\n-2,1 s,1000 ms,+cmd\n"
    assert to_csv(make(file(source), mean="A, B")).decode().splitlines() == [
        "'=N,A (s),B (ms),Note,Mean (s),Mean spread (s)",
        "'=1+1,1,2000,'@x,1.5,0.707106781186548",
        "-2,1,1000,'+cmd,1,0",
    ]


def raw(name):
    return json.loads((FIXTURES / name).read_bytes())


def means(name, **options):
    """Each row's mean, spread and count of runs, in seconds or bytes."""
    table = make(FIXTURES / name, **options)
    found = (cell.quantity for cell in table.results[0].cells)
    return {
        table.row_name(row): q
        and (q.value * q.unit.scale, q.spread and q.spread * q.unit.scale, q.runs)
        for row, q in enumerate(found)
    }


def test_hyperfine():
    assert means("hyperfine.json") == {
        each["command"]: pytest.approx((each["mean"], statistics.stdev(each["times"]), 6))
        for each in raw("hyperfine.json")["results"]
    }
    assert list(shown(make(FIXTURES / "hyperfine.json"))) == ["Command", "Mean", "Min", "Max"]


def test_hyperfine_with_one_run_has_no_spread_and_no_verdict():
    table = make(FIXTURES / "hyperfine-once.json", baseline="sleep 0.02", compare="speedup")
    assert not set("±†") & set(str(shown(table)))
    assert [each[1:] for each in means("hyperfine-once.json").values()] == [(None, 1)] * 2


def test_hyperfine_has_a_gap_for_a_command_that_failed():
    columns = shown(make(FIXTURES / "hyperfine-failed.json", baseline="true", compare="speedup"))
    assert {cells[1] for cells in columns.values()} == {"false", "failed"}


def test_hyperfine_parameters_pivot():
    columns = shown(make(FIXTURES / "hyperfine-scan.json", pivot="Mean by tool"))
    assert list(columns) == ["level", "Mean/gzip", "Mean/bzip2"]
    assert columns["level"] == ["1", "5", "9"]


def test_pytest_benchmark():
    content, table = raw("pytest-benchmark.json"), make(FIXTURES / "pytest-benchmark.json")
    assert means("pytest-benchmark.json") == {
        each["name"]: pytest.approx((each["stats"]["mean"], each["stats"]["stddev"], 5))
        for each in content["benchmarks"]
    }
    assert table.provenance["hardware"] == content["machine_info"]["cpu"]["brand_raw"]
    assert "commit" not in table.provenance
    assert "*" not in str(shown(table)), "unrelated benchmarks have no best"


def test_pyperf_leaves_out_warm_ups_and_inherits_metadata():
    values = [
        v for run in raw("pyperf.json")["benchmarks"][0]["runs"] for v in run.get("values", ())
    ]
    expected = (statistics.mean(values), statistics.stdev(values), 6)
    assert means("pyperf.json")["sorted"] == pytest.approx(expected)
    assert list(means("pyperf-single.json")) == ["sum"]
    assert shown(make(FIXTURES / "pyperf-memory.json"))["Mean"] == ["385.3 ± 0.0 KiB"]
    assert make(FIXTURES / "pyperf.json").provenance["software"].startswith("cpython 3.11")


@pytest.mark.parametrize("name", ["google.json", "google-aggregates.json"])
def test_google_benchmark_has_a_unit_for_each_row_and_aggregates_are_not_rows(name):
    times = {each["name"]: each.get("real_time") for each in raw(name)["benchmarks"]}
    expected = {
        row: pytest.approx((times[f"{row}_mean"] * scale, times[f"{row}_stddev"] * scale, 3))
        for row, scale in (("BM_Copy/4096", 1e-9), ("BM_Sort/4096", 1e-6))
    }
    assert means(name) == expected | ({"BM_Broken": None} if name == "google.json" else {})


def test_google_benchmark_without_repetitions():
    columns = shown(make(FIXTURES / "google-once.json", columns="Mean, items"))
    assert columns["Benchmark"] == [
        *("BM_Copy/4096", "BM_Copy/65536", "BM_Sort/1024", "BM_Sort/4096", "BM_Broken")
    ]
    assert (columns["Mean"][-1], columns["items"][2:4]) == ("failed", ["1024", "4096"])


@pytest.mark.parametrize(
    "content",
    [
        '[{"GPUs": "0,1", "T": 1.234}, {"GPUs": "0", "T": 2.468}]',
        'GPUs,T,U\n"0,1",1.234,0.5\n0,2.468,0.5\n',
    ],
)
def test_a_list_in_a_cell_is_no_decimal_comma(tmp_path, content):
    (path := tmp_path / "data").write_text(content)
    table = shown(make(path))
    assert (table["GPUs"], table["T"]) == (["0,1", "0"], ["1.234", "2.468"])


def test_a_list_in_a_cell_does_not_make_thousands_of_the_others(tmp_path):
    (path := tmp_path / "data.csv").write_text('GPUs,T\n"0,1",1.234\n0,2.468\n')
    assert "could be 1234 or 1.234" in problem(make, path).message
