"""What only a name suggests is asked about, and one paste answers."""

import random

import pytest

from benchpost.benchmarks import pipeline
from benchpost.benchmarks.model import Question
from benchpost.benchmarks.options import Options, Value
from benchpost.util.problems import InputError
from tests.benchmarks.tables import asked, make, pasted, problem, quote, read, rows, shown

COMPARED = {"better": "lower", "baseline": "old", "compare": "speedup"}


@pytest.mark.parametrize(
    ("lines", "options", "answers", "brackets", "expected"),
    [
        (
            ("E|Time (ms)|Rate (tok/s)", "old|20|100", "new|10|300"),
            COMPARED,
            {"better": "lower, Time (ms) = lower, Rate (tok/s) = higher"},
            "[new][Rate speedup]",
            "3.00×",
        ),
        (
            ("E|T|Status", "old|9|done", "new|1|OOM", "next|3|done"),
            COMPARED,
            {"ok": "Status = done"},
            "[*][Speedup][max]",
            "3.00×‡",
        ),
        (
            ("Task|Batch|old|new", "a|8|10|5", "b|16|30|10"),
            COMPARED,
            {"better": "lower, Batch = neither"},
            "[b][Speedup]",
            "3.00×",
        ),
        (
            ("N|T", "a|1", "b|5", "Total|6"),
            {"summary": "sum"},
            {"filter": "N != Total"},
            "[sum][T]",
            "6",
        ),
    ],
)
def test_one_paste_answers_a_question(lines, options, answers, brackets, expected):
    assert asked(make, rows(*lines), **options) == answers
    assert quote(make(rows(*lines), **options | answers), brackets) == expected


def test_all_doubts_are_asked_at_once():
    source = rows("E|step_s|Rate (tok/s)|exit", "old|2|10|0", "new|1|20|0", "bad|0.1|90|1")
    answers = asked(make, source, **COMPARED)
    assert {"ok", "better"} <= answers.keys()
    assert quote(make(source, **COMPARED | answers), "[new][Rate speedup]") == "2.00×"


def test_a_table_that_computes_nothing_asks_nothing():
    source = rows("E|Batch|T|Status", "old|8|9|done", "new|16|1|OOM", "Total|24|10|done")
    assert shown(make(source))["T"] == ["9", "1", "10"]


def test_pasted_labels_bring_the_rows_of_a_group_together():
    source = rows("E|Batch|T (s)", "old|8|4.5", "old|16|9.5", "new|8|1.5", "new|16|2.5")
    table = make(source, **COMPARED | asked(make, source, **COMPARED))
    assert table.keys() == [("8", "old"), ("8", "new"), ("16", "old"), ("16", "new")]


def test_a_column_of_units_asks_although_no_option_computes():
    source = rows("B|Cnt|Score|Error|Units", "a|5|2.0|0.1|ms/op", "b|5|500|3|us/op")
    assert shown(make(source, **asked(make, source)))["Score"] == ["2000 µs/op", "500 µs/op"]


def test_a_row_that_is_not_ok_is_in_no_figure():
    source = rows("E|T|Lost", "a|10|0", "a|1|3", "a|12|0", "b|2|1", "c|20|0")
    table = make(source, ok="Lost = 0", labels="E", runs="T", better="lower")
    assert [text.split()[0] for text in shown(table)["T"]] == ["11.00", "failed", "20.00"]
    assert quote(table, "[a][T]").endswith("‡")


def test_a_declaration_of_the_page_applies_where_its_column_is():
    page = {"better": "Time = lower, Score = higher", "ok": "Status = done", "unit": "Time = ms"}
    inherited = {name: Value(text, is_inherited=True) for name, text in page.items()}
    options = Options().overridden(inherited).overridden({"better": Value("Size = lower")})
    table = pipeline.finish(read(rows("N|Time|Size", "a|1|4", "b|2|3")), options, print)
    assert [quote(table, "[a][Time]"), shown(table)["Size"]] == ["1 ms", ["4", "3*"]]
    assert "Score" in problem(make, rows("N|Time", "a|1", "b|2"), better="Score = higher").message


def test_rivals_are_summed_up_over_the_rows_that_they_share():
    source = rows("Task|A|B", "x|1|2", "y|100|OOM", "z|3|4")
    table = make(source, better="lower across", summary="mean")
    assert [quote(table, f"[mean][{name}]")[0] for name in "AB"] == ["2", "3"]


NAMES = (
    *("Batch", "Threads", "Time", "Latency", "Throughput", "Accuracy", "Loss", "Speedup", "Run"),
    *("Seed", "stddev", "Errors", "Failures", "Status", "exit_code", "Version", "Python", "Size"),
    *("Total", "Mean", "Min", "Count", "Score", "Memory", "GPUs", "Date", "Ratio", "Cost", "n"),
)
DATA = ("{4}|3|10.5|7.25", "{5}|5|4.5|9.5", "{6}|11|6.5|2.75")
RUNS = (*DATA, "{4}|3|11.5|7.75", "{5}|5|5.5|9.25", "{6}|11|7.5|2.25")
PLAIN = ("Alpha", "Beta", "Gamma", "Kappa", "Ann", "Bob", "Cyd")
"""Four columns and three rows, which suggest nothing."""


def outcome(names, data, options):
    """Every cell by its place, or nothing if the build stops to ask."""
    source = rows("{0}|{1}|{2}|{3}", *data).format(*names)
    try:
        table = make(source, **{name: text.format(*names) for name, text in options.items()})
    except Question:
        return None
    except InputError as failure:
        pytest.fail(f"{names}: {failure}")
    footers = [[cell.quantity.value for cell in each.cells.values()] for each in table.footers]
    order = [names.index(cell.text) for cell in table.labels[0].cells]
    return order, list(shown(table).values())[1:], footers


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (DATA, {"mean": "* as Z"}),
        (DATA, {"better": "lower across"}),
        (DATA, {"better": "lower", "baseline": "{2}", "compare": "speedup as Z"}),
        (DATA, {"baseline": "{4}", "compare": "change as Z", "summary": "geomean"}),
        (DATA, {"better": "{1} = lower, {2} = higher, {3} = lower", "sort": "{2}"}),
        (RUNS, {"labels": "{0}", "runs": "{2}, {3}", "better": "{2} = higher"}),
    ],
)
def test_renaming_rows_and_columns_changes_no_number_without_a_question(data, options):
    expected, rng = outcome(PLAIN, data, options), random.Random(0)
    assert expected
    for _ in range(60):
        names = [
            rng.choice(pair) for pair in zip(PLAIN, rng.sample(NAMES, len(PLAIN)), strict=True)
        ]
        assert outcome(names, data, options) in (None, expected), names


@pytest.mark.parametrize("names", [("rust/regex", "go/regexp"), ("read/write", "N/A")])
def test_names_with_a_slash_are_no_units(names):
    source = rows("Engine|Time", f"{names[0]}|12", f"{names[1]}|30")
    assert shown(make(source, better="lower")) == {"Engine": [*names], "Time": ["12*", "30"]}


def test_a_size_with_few_values_is_suggested_as_a_label_and_not_averaged():
    lines = (f"net {n}|{size}|{70 + n}.{size}" for n in range(4) for size in (224, 288)[n // 3 :])
    source = rows(
        "Model|Test image size|Top", *lines, "other|256|60.5", *(f"x{n}|224|1.5" for n in range(4))
    )
    assert asked(make, source)["labels"] == "Test image size, Model"


def test_rows_that_are_named_like_units_keep_their_numbers():
    source = rows("Plan|Price", "hour|9", "day|4")
    assert shown(make(source))["Price"] == ["9", "4"]
    assert shown(pasted(make, source, better="lower"))["Price"] == ["9", "4*"]


def test_a_column_of_words_that_may_be_units_asks():
    source = rows("Shop|Plan|Price", "a|hour|9", "b|day|4")
    assert asked(make, source, better="lower") == {"unit": "Price = column Plan"}
    assert shown(make(source, better="lower", unit="Price = none"))["Price"] == ["9", "4*"]


@pytest.mark.parametrize(("name", "asks"), [("Alpha", False), ("Run id", True)])
def test_no_name_decides_whether_default_labels_merge_rows(name, asks):
    source = read(rows(f"E|{name}|T", "a|x|1.5", "a|y|2.5", "b|x|3.5", "b|y|4.5"))
    options = Options().overridden({"labels": Value("E", is_inherited=True), "runs": Value("T")})
    outcome = pipeline.follow_hints(source, options)
    assert (bool(outcome.doubts), outcome.table.height) == (asks, 2 if asks else 4)
