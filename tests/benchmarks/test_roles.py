"""What each column is taken for, and that nothing is guessed where it would change a number."""

import json

import pytest

from benchpost.benchmarks.present.export import to_csv
from benchpost.benchmarks.units import split_ending
from tests.benchmarks.files import load
from tests.benchmarks.tables import asked, make, pasted, problem, quote, rows, shown

COMPARED = {"better": "lower", "baseline": "Old", "compare": "speedup"}


@pytest.mark.parametrize(
    "name", ["Batch", "batch_size", "#GPUs", "numThreads", "Seq. len", "Concurrency", "Runs"]
)
def test_a_setting_does_not_compete(name):
    columns = shown(
        pasted(make, rows(f"M|{name}|Old|New", "a|6|100|50", "b|12|200|80"), **COMPARED)
    )
    assert (columns[name], columns["New"]) == (["6", "12"], ["50*", "80*"])
    assert columns["Speedup"] == ["2.00×", "2.50×"]


@pytest.mark.parametrize("name", ["Max batch size", "Batch time", "GPU", "Size", "Python"])
def test_a_result_with_a_similar_name_does(name):
    assert shown(make(rows(f"M|{name}|T", "a|6|1", "b|12|2"), better=f"{name} = higher"))[name] == [
        "6",
        "12*",
    ]


def test_a_setting_is_a_result_if_the_author_says_so_or_there_is_no_other():
    source = rows("M|Batch|T", "a|6|1", "b|12|2")
    assert shown(pasted(make, source, better="Batch = higher"))["Batch"] == ["6", "12*"]
    assert shown(pasted(make, rows("M|Batch", "a|6", "b|12"), better="higher"))["Batch"] == [
        "6",
        "12*",
    ]
    table = pasted(make, source, baseline="a", compare="ratio")
    assert quote(table, "[b][Ratio]") == quote(table, "[b][T ratio]") == "2.00×"


def test_a_doubtful_column_must_be_settled():
    source = rows("M|Knob|Old|New", "a|8|100|50", "b|16|200|80", "c|32|300|90")
    assert ":better: lower, Knob = neither" in problem(make, source, **COMPARED).remedy
    table = make(source, **COMPARED | {"better": "lower, Knob = neither"})
    assert shown(table)["Speedup"] == ["2.00×", "2.50×", "3.33×"]


def test_a_typed_ratio_does_not_compete_with_what_it_compares():
    table = pasted(
        make, rows("M|Old|New|Speedup", "a|100|50|2"), **COMPARED | {"compare": "change"}
    )
    assert (shown(table)["New"], shown(table)["Change"]) == (["50*"], ["−50.0%"])


def test_a_pattern_passes_over_settings():
    assert quote(pasted(make, rows("M|Threads|A|B", "a|64|1|3"), mean="*"), "[a][Mean]") == "2.000"


def test_runs_are_merged_for_each_setting_where_rivals_compete():
    source = rows("Tool|Batch|T", "a|1|10", "a|1|12", "a|8|90", "b|1|13", "b|8|80")
    assert [
        text.endswith("*") for text in shown(pasted(make, source, runs="T", better="lower"))["T"]
    ] == [*(True, False, False, True)]


@pytest.mark.parametrize(
    "lines",
    [
        ("Tool|Size|T", "a|4 KB|10", "a|4 KB|11", "a|1 MB|900"),
        ("Tool|Knob|T", "a|0.5|10", "a|0.5|11", "a|0.9|90", "a|0.9|91"),
        ("Tool|Knob|T", "a|3|10", "a|7|90", "b|3|11", "b|7|91"),
        ("Tool|Knob|T", "a|1|10", "a|4|40", "a|16|160"),
    ],
)
def test_rows_that_may_differ_in_a_setting_are_not_merged_unasked(lines):
    assert asked(make, rows(*lines), runs="T")["labels"] in ("Size, Tool", "Knob, Tool")
    assert make(rows(*lines), runs="T", labels="Tool").height < len(lines) - 1


def test_a_count_that_differs_a_little_between_runs_is_no_setting():
    assert make(rows("Tool|Tokens|T", "a|498|10", "a|530|11"), runs="T").height == 1


def test_rows_of_different_files_are_not_merged_unasked(tmp_path):
    files = {"a.csv": "Task,T\nbuild,1\nbuild,2\n", "b.csv": "Task,T\nbuild,3\nbuild,4\n"}
    assert load(tmp_path, files, data="a.csv, b.csv", runs="T").height == 2


def test_a_pivot_keeps_different_settings_apart():
    source = rows("M|Tool|Batch|T", "m|a|8|1.5", "m|b|16|2.5", "n|a|16|3.5", "n|b|16|4.5")
    assert shown(pasted(make, source, pivot="T by Tool"))["T/b"] == ["–", "2.5", "4.5"]


@pytest.mark.parametrize(
    "verdicts",
    [
        ("Status", "ok", "OOM"),
        ("exit_code", "0", "137"),
        ("success", "true", "false"),
        ("error", "", "no memory"),
    ],
)
def test_a_failed_run_is_a_gap(verdicts):
    name, good, bad = verdicts
    source = rows(f"Tool|{name}|T", f"a|{good}|10", f"a|{bad}|1", f"b|{bad}|2", f"c|{good}|12")
    assert shown(pasted(make, source, runs="T", better="lower"))["T"] == ["10*‡", "failed", "12"]


@pytest.mark.parametrize(
    ("name", "ordered"),
    [
        ("Python", ["3.9", "3.11", "3.12"]),
        ("Lib", ["1.8", "1.9", "1.10"]),
        ("Release", ["0.9", "0.10rc1", "0.10"]),
        ("Lib", ["v1.2.9", "v1.2.10", "v1.11.0"]),
        ("Runtime", ["Python 3.9", "Python 3.10", "Python 3.11"]),
        ("Scale", ["1.25", "1.5", "2.0"]),
        ("Dropout", ["0.10", "0.25", "0.5"]),
        ("Rate", ["2", "16", "inf"]),
    ],
)
def test_labels_sort_as_what_they_are(name, ordered):
    source = rows(f"{name}|T", *(f"{text}|1" for text in (ordered[2], *ordered[:2])))
    assert shown(pasted(make, source, sort=name))[name] == ordered
    if " " not in ordered[1]:
        assert (
            shown(pasted(make, source, sort=name, filter=f"{name} >= {ordered[1]}"))[name]
            == ordered[1:]
        )


def test_a_version_is_not_its_decimal():
    source = rows("Python|T", "3.9|1", "3.10|2")
    assert 'no Python called "3.1"' in problem(make, source, filter="Python = 3.1").message
    assert not make(source).labels[0].is_numeric


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("shape", [128, 512], "128, 512"),
        ("n", [1, 2, 4], "1, 2, 4"),
        ("t", [10, 12], "11.00 ± 1.41"),
    ],
)
def test_a_list_is_not_always_a_set_of_runs(tmp_path, name, values, expected):
    records = [{"id": each, name: values, "score": 1.5} for each in "ab"]
    (tmp_path / "r.json").write_text(json.dumps(records))
    assert shown(pasted(make, tmp_path / "r.json"))[name] == [expected] * 2


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        *(("mean_ttft_ms", "ms"), ("p99Ms", "ms"), ("Latency in ms", "ms"), ("mem_mb", "MB")),
        *(("step_s", None), ("tok_s", "tok/s"), ("tokens_per_sec", "tokens/s"), ("power_w", None)),
        *(("ms_per_token", "ms/token"), ("Mb_per_s", "Mb/s"), ("ns/op", "ns/op")),
        *((name, None) for name in ("A100 80GB", "4 KB", "timeout 30 s", "Model S", "ViT-s")),
        *((name, None) for name in ("steps_s", "tokens_per_s_per_gpu", "Pass/Fail", "lat_min")),
    ],
)
def test_a_unit_in_a_name(name, symbol):
    ending = split_ending(name)
    assert (ending.unit.symbol if ending and ending.is_certain else None) == symbol


def test_a_unit_in_a_name_is_converted_and_said_once():
    source = rows("E|ttft_ms", "a|1500")
    assert shown(make(source, unit="ttft_ms = s"))["ttft"] == ["1.500 s"]
    wide = make(rows("M|E|ttft_ms", "m|a|1500"), pivot="ttft_ms by E", unit="s")
    assert shown(wide)["ttft/a"] == ["1.500 s"]
    assert to_csv(make(source)) == b"E,ttft_ms\r\na,1500\r\n"
    assert shown(make(rows("E|vit_s|vit_b", "a|81|83")))["vit_s"] == ["81"]


def test_a_column_of_units():
    source = rows("B|Cnt|Score|Error|Units", "Old|5|2.0|0.1|ms/op", "New|5|500|3|us/op")
    assert shown(pasted(make, source, **COMPARED)) == {
        "B": ["Old", "New"],
        "Cnt": ["5", "5"],
        "Score": ["2000 µs/op", "500 µs/op*"],
        "Error": ["100 µs/op", "3 µs/op"],
        "Speedup": ["1.00×", "4.00×"],
    }
    source = rows("B|cpu_time|hits|time_unit", "a|2|7|ms", "b|3|8|s")
    assert shown(make(source, unit="cpu_time = column time_unit"))["cpu_time"] == [
        "2 ms",
        "3000 ms",
    ]
    assert "Unit" in shown(pasted(make, rows("B|T|Unit", "a|2|CPU", "b|3|GPU")))


@pytest.mark.parametrize(
    "cells",
    [
        ("100 tok/s", "120 tokens/s"),
        ("100 Mb/s", "1 Gbps"),
        ("7 Gb/s", "1 GB/s"),
        ("9 ktok/s", "1 Mtok/s"),
        ("2 audio-s/s", "3 audio-s/s"),
    ],
)
def test_spellings_of_one_unit_compete(cells):
    table = make(rows("X|R", f"a|{cells[0]}", f"b|{cells[1]}"), better="higher")
    assert [cell.is_best for cell in table.results[0].cells] == [False, True]


MACHINE = rows(
    "GPU|Power|Time|Price|Fee|Rate|Link|Data|N|ttft_ms",
    "A|700 W|2 h|$2.50/h|$3|1000 tok/s|1 Gb/s|1 GB|3600|1500",
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("X (kWh) = Power * Time", "1.4 kWh"),
        ("X = Price * Time", "$5"),
        ("X = Fee / Time", "1.5 $/h"),
        ("X ($/1M tokens) = Price / Rate", "0.6944 $/1M tokens"),
        ("X (tokens/J) = Rate / Power", "1.429 tokens/J"),
        ("X (s) = Data / Link", "8 s"),
        ("X (min) = N / Rate", "0.06 min"),
        ("X = N / Time", "0.5/s"),
        ("X (h) = (Time ** 2) ** 0.5", "2 h"),
        ("X (s) = ttft_ms", "1.5 s"),
        ("X (req/s) = 1 / ttft_ms", "0.6667 req/s"),
    ],
)
def test_formulas_keep_their_dimensions(formula, expected):
    assert quote(make(MACHINE, compute=formula), "[A][X]") == expected


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("X ($) = Fee * Time", "cannot be converted to $"),
        ("X (kWh) = Power", "cannot be converted to kWh"),
        ("X (s) = Time / Time", "a plain number"),
        ("X (kWh) = Power * Time / 1000", "1000 would count twice"),
        ("X (samples/min) = N / Time * 60", "60 would count twice"),
        ("X (%) = 100 * Fee / Fee", "100 would count twice"),
        ("X = Time ** 0.5", "has no power"),
    ],
)
def test_a_formula_that_does_not_fit_its_unit_is_an_error(formula, said):
    assert said in problem(make, MACHINE, compute=formula).message


def test_a_count_per_second_takes_the_unit_that_is_asked_for():
    table = make(MACHINE, compute="X = N / Time", unit="X = jobs/min")
    assert quote(table, "[A][X]") == "30 jobs/min"


@pytest.mark.parametrize(
    ("typed", "expected", "count"),
    [("2.02×", "2.02×", 0), ("2.2×", "2.2×", 0), ("2.25×", "2.08×", 1)],
)
def test_a_typed_figure_that_fits_the_rounding_of_its_inputs_stands(typed, expected, count):
    warnings = []
    table = make(rows("C|Old|New|Speedup", f"a|0.025|0.012|{typed}"), warnings, **COMPARED)
    assert (quote(table, "[a][Speedup]"), len(warnings)) == (expected, count)


def test_the_rounding_of_inputs_reaches_through_a_formula():
    source = rows("C|A|B|Total", "a|2.5 h|10.8 h|13.4 h")
    assert quote(make(source, compute="Total = A + B"), "[a][Total]") == "13.4 h"
