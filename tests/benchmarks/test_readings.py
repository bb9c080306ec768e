"""Ordinary inputs that could be read in two ways, and the way that is right."""

import json

import pytest

from benchpost.benchmarks.ordering import natural_ranks
from tests.benchmarks.tables import (
    answered,
    asked,
    make,
    pasted,
    problem,
    quote,
    rows,
    shown,
)

COMPARED = {"better": "lower", "baseline": "old"}


def csv(tmp_path, text):
    (path := tmp_path / "r.csv").write_text(text.replace(" ", "\n"))
    return path


@pytest.mark.parametrize("better", ["lower", "higher"])
@pytest.mark.parametrize("rate", ["Rate (tok/s)", "Throughput", "Compute (TFLOPS)"])
def test_one_direction_does_not_turn_a_throughput_or_the_time_beside_it_over(better, rate):
    source = rows(f"E|{rate}|Time (ms)", "old|100|20", "new|200|10")
    columns = shown(pasted(make, source, better=better, baseline="old", compare="speedup"))
    assert [cells[1] for name, cells in columns.items() if "/" in name] == ["2.00×", "2.00×"]


@pytest.mark.parametrize("better", ["lower", "higher"])
def test_nor_does_it_where_each_metric_has_a_row(better):
    source = rows("Metric|old|new", "Latency (ms)|20|10", "Throughput (tok/s)|100|200")
    table = pasted(make, source, better=better, baseline="old", compare="speedup")
    assert shown(table)["Speedup"] == ["2.00×", "2.00×"]


@pytest.mark.parametrize(
    ("name", "better", "best"),
    [
        ("Polls (req/s)", "Polls = lower", 1),
        ("Errors (req/s)", "lower", 1),
        ("Dropped (frames/s)", "lower", 1),
        ("Loss of throughput (%)", "lower", 1),
        ("Battery life (h)", "higher", 0),
        ("Time between failures (h)", "higher", 0),
    ],
)
def test_other_rates_and_times_keep_the_direction_that_is_given(name, better, best):
    table = pasted(make, rows(f"E|{name}|Rate (tok/s)", "old|9|1", "new|3|2"), better=better)
    assert table.column(name).cells[best].is_best


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        *(("exit", 0, 137), ("ok", "yes", "no"), ("success", 1, 0), ("OOM", "no", "yes")),
        *(("result", "PASS", "FAIL"), ("error", "none", "CUDA out of memory")),
    ],
)
def test_a_run_that_failed_does_not_win(name, good, bad):
    table = pasted(make, rows(f"E|T|{name}", f"old|100|{good}", f"new|3|{bad}"), better="lower")
    assert shown(table)["T"] == ["100", "failed"]


def test_success_may_be_what_is_measured():
    table = make(rows("E|Success|T", "a|1|5", "a|0|7"), runs="Success, T")
    assert (quote(table, "[a][Success]"), quote(table, "[a][T]")) == ("0.5000", "6.000")


@pytest.mark.parametrize("name", ["time_ms mean", "time_ms_p99", "time_ms.median"])
def test_a_statistic_may_follow_the_unit_in_a_name(name):
    assert quote(make(rows(f"E|{name}", "a|1500"), unit="s"), "[a]") == "1.500 s"


@pytest.mark.parametrize("text", ["gzip,120,33 zstd,80,31 xz,400,25", "1,120 2,70 4,40"])
def test_a_first_row_of_whole_results_is_no_header(tmp_path, text):
    assert "has no header" in problem(make, csv(tmp_path, text)).text


@pytest.mark.parametrize("names", ["1,2", "50,99", "2023,2024", "128,384", "110,120,130"])
def test_round_or_ordered_numbers_are_a_header(tmp_path, names):
    assert make(csv(tmp_path, f"tool,{names} a,{names} b,{names}")).height == 2


@pytest.mark.parametrize("names", ["opt-125m opt-1.3b opt-66b", "512B 4KB 1MB", "1a 1b 2a 2b"])
def test_sizes_in_names_sort_by_size(names):
    source = rows("N|T", *(f"x{name}|1" for name in reversed(names.split())))
    assert shown(make(source, sort="N"))["N"] == [f"x{name}" for name in names.split()]
    files = natural_ranks([f"{name}.json" for name in names.split()])
    assert sorted(files, key=files.get) == [f"{name}.json" for name in names.split()]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("X (kWh) = Power * Time / 3600000", None),
        ("X (Wh) = Power * Time / 3600", None),
        ("X ($) = Price * Time / 3600", None),
        ("X (tok/s) = Batch * 1024 / Step", "16,384 tok/s"),
        ("N = 1000, X (req/s) = N / Step", "2000 req/s"),
        ("X (kWh) = Power * Time / 3600", None),
        ("X = Rate * Time / 3600", None),
        ("X (req/s) = 1000 / Step", None),
    ],
)
def test_a_constant_converts_once_or_is_refused(formula, expected):
    source = rows("E|Power|Time|Price|Rate|Batch|Step", "a|700 W|2 h|$2|$2/h|8|500 ms")
    if expected:
        assert quote(make(source, compute=formula), "[a][X]") == expected
    else:
        assert "would count twice" in problem(make, source, compute=formula).text


def test_powers_of_two_compete_if_they_are_like_their_rivals():
    like = rows("E|A|B|C", "x|8|10|12", "y|16|20|13", "z|32|35|30")
    assert shown(make(like, better="lower across"))["A"] == ["8*", "16", "32"]
    unlike = rows("E|A|B|C", "x|8|110|112", "y|16|120|113", "z|32|135|130")
    assert asked(make, unlike, better="lower across") == {"better": "lower across, A = neither"}


def test_rivals_may_be_named_like_settings():
    source = rows("Task|Threads|Processes", "x|8|10", "y|16|12")
    table = make(source, better="lower, Threads = lower", baseline="Threads", compare="speedup")
    assert shown(table)["Speedup"] == ["0.80×", "1.33×"]
    assert quote(make(source, mean="Threads, Processes"), "[x][Mean]") == "9.00"


def test_a_title_means_the_result_and_not_its_comparison():
    table = pasted(
        make, rows("E|T (s)|M (GB)", "old|64|8", "new|16|4"), compare="ratio", **COMPARED
    )
    assert (quote(table, "[new][T]"), quote(table, "[*][T][max]")) == ("16 s", "64 s")


def test_the_most_in_words_is_the_largest_fall_and_passes_over_missing_baselines():
    table = make(rows("B|old|new", "a|10|5", "b|40|10", "c|OOM|20"))
    assert quote(table, "[*][new / old][max, words]") == "75% lower‡"
    assert quote(table, "[*][new / old][change, max]") == "−50.0%‡"
    assert answered(table, "[*][new / old][max]").notes[0].startswith("‡ Leaves out")


def test_a_counter_has_no_direction_until_it_is_given_one(tmp_path):
    entries = [
        {"name": name, "real_time": 1, "cpu_time": 1, "time_unit": "ns", "CacheMisses": misses}
        for name, misses in (("old", 4), ("new", 2))
    ]
    (path := tmp_path / "r.json").write_text(json.dumps({"context": {}, "benchmarks": entries}))
    options = {"baseline": "old", "compare": "speedup of CacheMisses"}
    assert "which way is better" in problem(make, path, **options).message
    table = make(path, better="CacheMisses = lower", **options)
    assert shown(table)["Speedup"] == ["1.00×", "2.00×"]
