import pytest

from benchpost.benchmarks import pipeline
from benchpost.util.problems import Kind
from tests.benchmarks.tables import OPTION_LINE, make, pasted, problem, quote, shown

TWO = """
    | Tool | Time  | Memory |
    | old  | 4 s   | 2 GB   |
    | new  | 1 s   | 3 GB   |
    | big  | OOM   | 9 GB   |
"""
LONG = """
    | Task | Tool | Run | Time (s) |
    | cold | ours | 1   | 10       |
    | cold | ours | 2   | 12       |
    | cold | them | 1   | 43       |
    | cold | them | 2   | 45       |
    | edit | ours | 1   | 1.0      |
    | edit | ours | 2   | 1.2      |
    | edit | them | 1   | 54       |
    | edit | them | 2   | 56       |
"""


@pytest.mark.parametrize(
    ("form", "if_lower", "if_higher"),
    [
        ("speedup", "4.00×", "0.25×"),
        ("gain", "+300.0%", "−75.0%"),
        ("relative", "400.0%", "25.0%"),
        ("ratio", "0.25×", "0.25×"),
        ("change", "−75.0%", "−75.0%"),
        ("difference", "−3 s", "−3 s"),
    ],
)
def test_each_form_of_comparison(form, if_lower, if_higher):
    for better, expected in (("lower", if_lower), ("higher", if_higher)):
        table = make(
            TWO, better=f"Time = {better}", baseline="old", compare=f'{form} of Time as "vs. old"'
        )
        assert shown(table)["vs. old"][1:] == [expected, "OOM"]


def test_several_results_are_compared_under_one_header():
    table = make(TWO, better="lower, Memory = higher", baseline="old", compare="speedup")
    assert shown(table)["Speedup/Memory"] == ["1.00×", "1.50×", "4.50×"]
    assert shown(table)["Memory"] == ["2 GB", "3 GB", "9 GB*"]
    assert quote(table, "[new][Time speedup]") == quote(table, "[new][Speedup, Time]") == "4.00×"


def test_a_column_as_baseline():
    source = "| Case | Before | After | Speedup |\n| a | 2 s | 500 ms | 4x |\n| b | 1 s | 2 s | |"
    columns = shown(make(source, better="lower", baseline="Before", compare="speedup"))
    assert columns["Speedup"] == ["4.00×", "0.50×"]
    assert (columns["Before"], columns["After"]) == (["2 s", "1 s*"], ["500 ms*", "2000 ms"])


def test_repeated_rows_merge_and_each_group_has_its_baseline():
    table = make(LONG, runs="Time", better="lower", baseline="them", compare="ratio")
    columns = shown(table)
    assert list(columns) == ["Task", "Tool", "Time", "Ratio"]
    assert columns["Time"][::2] == ["11.00 ± 1.41 s*", "1.10 ± 0.14 s*"]
    assert columns["Ratio"] == ["0.25× ± 0.03", "1.00×", "0.02× ± 0.00", "1.00×"]
    assert quote(table, "[edit, them / edit, ours][Time][0]") == "50×"


def test_runs_of_different_settings_are_not_averaged_unasked():
    source = (
        "| Tool | Knob | T |\n| a | 1 | 1.5 |\n| a | 1 | 2.5 |\n| a | 8 | 7.5 |\n| a | 8 | 8.5 |"
    )
    assert ":labels: Knob, Tool" in problem(make, source, runs="T").remedy
    for labels, means in (("Tool, Knob", ["2.00", "8.00"]), ("Tool", ["5.00"])):
        assert [text[:4] for text in shown(make(source, runs="T", labels=labels))["T"]] == means


def test_a_full_name_is_one_baseline_for_all_groups():
    table = make(LONG, runs="Time", baseline="cold, them", compare="change")
    assert [text.split()[0] for text in shown(table)["Change"]] == [
        *("−75.0%", "0.0%", "−97.5%", "+25.0%")
    ]


def test_pivot():
    table = make(LONG, filter="Run = 1", pivot="Time by Tool", better="lower")
    assert shown(table) == {
        "Task": ["cold", "edit"],
        "Time/ours": ["10 s*", "1.0 s*"],
        "Time/them": ["43 s", "54 s"],
    }


def test_a_group_name_may_be_typed_once():
    source = "| G | T | V |\n| a | x | 1 |\n|  | y | 2 |\n| b | x | 4 |\n|  | y | 2 |"
    table = make(source, baseline="x", compare="ratio")
    assert shown(table)["Ratio"] == ["1.00×", "2.00×", "1.00×", "0.50×"]


def test_summaries_leave_gaps_out_and_say_so():
    source = "| N | A | B | C |\n| x | 1 | 4 | 16 |\n| y | 2 | OOM | 8 |\n| z | OOM | OOM | |"
    columns = shown(make(source, mean="A .. C", median="A .. C", geomean="A .. C"))
    assert columns["Mean"] == ["7.000 ± 7.937", "5.000 ± 4.243‡", "OOM"]
    assert columns["Median"] == ["4", "5‡", "OOM"]
    assert columns["Geomean"] == ["4", "4‡", "OOM"]


def test_two_sets_of_runs_compete_across():
    source = "| N | a1 | a2 | b1 | b2 |\n| x | 10 | 12 | 10 | 11 |"
    table = make(source, mean="a* as A, b* as B", better="lower", baseline="A", compare="gain")
    assert (shown(table)["B"], shown(table)["Gain"]) == (["10.50 ± 0.71*"], ["+4.8% ± 15.2†"])


def test_only_the_display_is_rounded():
    source = "| N | A | B |\n| x | 1.004 | 1.004 |\n| y | 1.499 | 1.499 |"
    table = make(source, median="A, B", baseline="x", compare="ratio", decimals="0")
    assert (shown(table)["Median"], shown(table)["Ratio"]) == (["1", "1"], ["1.00×", "1.49×"])


@pytest.mark.parametrize(
    ("typed", "computed"),
    [
        *((text, None) for text in ("1250 ms", "1.3 s", "1.2 s", "1 s", "1250", "1.25 ± 0.07 s")),
        ("1281 ms", "1250.0 ms"),
        ("1.20 s", "1.250 s"),
        ("1250 GB", "1250.0 ms"),
        ("1.25 ± 0.02 s", "1.250 ± 0.071 s"),
    ],
)
def test_a_typed_column_is_checked_to_its_printed_precision(typed, computed):
    warnings = []
    table = make(f"| N | A | B | mean |\n| x | 1200ms | 1.3s | {typed} |", warnings, mean="*")
    assert shown(table)["Mean"] == ["1250 ± 71 ms"]
    assert [(w.kind, w.line, w.message.split("gives ")[1]) for w in warnings] == (
        [(Kind.BENCHMARK_MISMATCH, 2, computed)] if computed else []
    )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("X = Size + Extra", "2500 MB"),
        ('X (GB) = (Size + Extra) / "GPU count"', "0.625 GB"),
        ("X = Size / Time", "4 GB/s"),
        ('X (tokens/s) = "GPU count" / Time', "8 tokens/s"),
        ("X (%) = Extra / Size", "25.0%"),
        ('X (GB) = 1.5 * (4 + 12 / "GPU count")', "10.5 GB"),
        ('Y = -2 ** 2, X = Y * "GPU count"', "−16"),
    ],
)
def test_formulas_keep_track_of_units(formula, expected):
    source = "| N | Size | Extra | Time | GPU count |\n| a | 2 GB | 500 MB | 500 ms | 4 |"
    assert shown(make(source, compute=formula))["X"] == [expected]


@pytest.mark.parametrize(
    ("options", "tools"),
    [
        ({"sort": "Time"}, ["new", "old", "big"]),
        ({"sort": "Time descending"}, ["old", "new", "big"]),
        ({"sort": "Tool"}, ["big", "new", "old"]),
        ({"filter": "Memory >= 3000 MB"}, ["new", "big"]),
        ({"filter": "Time < 2 s"}, ["new"]),
        ({"filter": "Tool != new or big"}, ["old"]),
        ({"rows": 'big as "Big, slow", *'}, ["Big, slow", "old", "new"]),
        ({"rows": "NEW, old"}, ["new", "old"]),
    ],
)
def test_choosing_rows(options, tools):
    assert shown(make(TWO, **options))["Tool"] == tools


def test_choosing_renaming_and_grouping_columns():
    table = make(TWO, columns="Tool as Name, Cost [Memory as RAM (MB), *]")
    assert list(shown(table)) == ["Name", "Cost/RAM", "Cost/Time"]
    assert quote(table, "[old][RAM]") == quote(table, "[old][Memory]") == "2000 MB"


def test_names_with_commas_and_brackets():
    source = "| N | Mean [ms] | Run #2 |\n| a, b | 4 | 1 |\n| c / d | 2 | 1 |"
    table = make(source, columns='"Mean [ms]"', baseline="a, b", compare="ratio")
    assert quote(table, '["c / d" / "a, b"]["Mean [ms]"]') == "0.50×"
    assert quote(table, '["c / d"][Run #2]') == "1"


@pytest.mark.parametrize(
    ("source", "options", "line", "said"),
    [
        (TWO, {"baseline": "odl"}, OPTION_LINE, 'did you mean "old"?'),
        (TWO, {"mean": "Tme"}, OPTION_LINE, 'did you mean "Time"?'),
        (TWO, {"sort": "Speed"}, OPTION_LINE, 'choose from "Tool", "Time", "Memory"'),
        (TWO, {"better": "lowr"}, OPTION_LINE, 'did you mean "lower"?'),
        (TWO, {"filter": "Tool = nwe"}, OPTION_LINE, 'did you mean "new"?'),
        (TWO, {"baseline": "old", "compare": "speedpu"}, OPTION_LINE, 'mean "speedup"?'),
        (TWO, {"baseline": "old", "compare": "gain"}, OPTION_LINE, "which way is better"),
        (TWO, {"compare": "ratio"}, OPTION_LINE, "nothing to compare with"),
        (TWO, {"baseline": "big", "compare": "ratio"}, 4, "is missing"),
        (TWO, {"mean": "Time, Memory"}, 2, "clashes with values in s"),
        (TWO, {"compute": "X = Time + Memory"}, OPTION_LINE, "adds or subtracts s and GB"),
        (TWO, {"compute": "X = Time / 0"}, OPTION_LINE, 'no value in row "old"'),
        (TWO, {"compute": "X = 9 ** 9 ** 9"}, OPTION_LINE, "has no value"),
        (TWO, {"compute": "X = print(1)"}, OPTION_LINE, "cannot read the formula"),
        (TWO, {"unit": "Time = GB"}, 2, "cannot be shown in GB"),
        (TWO, {"decimals": "many"}, OPTION_LINE, "not a number of decimals"),
        (TWO, {"columns": "Time as X, Memory as X"}, OPTION_LINE, 'two columns are named "X"'),
        (LONG, {}, None, 'the same name ("cold, ours")'),
        (LONG, {"labels": "Task", "pivot": "Time by Tool"}, 3, "two rows hold the result"),
        ("|G|T|V|\n|a|x|1|\n|a|y|1|\n|b|y|1|", {"baseline": "x"}, OPTION_LINE, 'others have ("b")'),
        ("|N|V|\n|a|1 s|\n|b|2|", {"better": "a = lower, b = lower"}, 3, "clashes"),
        ("|N|V|W|\n|a|1|76.64 / 76.89|", {"mean": "V, W"}, 2, '"76.64 / 76.89" (row "a"'),
        ("|N|V|\n|a|9 hours ($290)|", {"baseline": "a", "compare": "ratio"}, 2, "($290)"),
        ("|N|V|W|\n|a|1|0|", {"geomean": "V, W"}, 2, "not above zero"),
        ("|N|V|\n|-|-|\n|a|1|2|", {}, 3, "has 3 cells and the header has 2"),
        ("|N|V|\n|a|", {}, 2, "has one cell"),
        ("|N|V|V|\n|a|1|2|", {}, 1, 'two columns are named "V"'),
        ("|N|V|\n|a|1|\nSome prose.", {}, 3, "not a row of a pipe table"),
    ],
)
def test_bad_input_is_located_and_explained(source, options, line, said):
    found = problem(make, source, **options)
    assert said in found.text
    assert found.line == line


@pytest.mark.parametrize(
    ("brackets", "said"),
    [
        ("[nwe][Time]", 'did you mean "new"?'),
        ("[new][Tiem]", 'did you mean "Time"?'),
        ("[new]", "name the column"),
        ("[new / big][Time]", "is missing"),
        ("[new][Time][gain]", "needs two rows"),
        ("[new][Time][sprad]", 'did you mean "spread"?'),
        ("[new", "write it as name[row][column]"),
    ],
)
def test_bad_quotes(brackets, said):
    assert said in problem(quote, make(TWO), brackets).text


def test_too_many_rows_are_refused_unless_filtered(monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_ROWS", 2)
    assert "the limit is 2" in problem(make, TWO).message
    assert make(TWO, filter="Tool != big").height == 2


@pytest.mark.parametrize(
    ("header", "typed", "expected"),
    [
        ("V (tokens/s)", "1.2k tokens/s", "1200 tokens/s"),
        ("V (s)", "1m30s", "90 s"),
        ("V (min)", "33 hr 13 min", "1993 min"),
        ("V (s)", "2e-6 s", "2e-6 s"),
    ],
)
def test_a_spelled_number_keeps_its_value_under_a_unit(header, typed, expected):
    assert shown(make(f"| N | {header} |\n| a | {typed} |"))["V"] == [expected]


def test_a_small_typed_number_is_not_rounded_away_beside_an_unrounded_one():
    table = make("| N | V |\n| a | 1234.5678901 |\n| b | 0.25 |")
    assert shown(table)["V"] == ["1234.57", "0.25"]


def test_the_arrow_of_a_change_is_no_direction():
    source = "| N | Time | Change |\n| a | 2 s | - |\n| b | 4 s | ↑ 100% |\n| c | 1 s | ↓ 50% |"
    table = make(source, better="lower", baseline="a", compare="speedup")
    assert shown(table)["Speedup"] == ["1.00×", "0.50×", "2.00×"]


def test_a_derived_column_is_shown_in_the_unit_of_its_header():
    table = make("| N | A | B |\n| a | 1 s | 2 s |", mean="A, B as Time (ms)")
    assert quote(table, "[a][Time]") == "1500 ms"
    source = "| N | A | Difference (s) |\n| a | 2000.123456 ms | |\n| b | 1600.123456 ms | -0.4 |"
    table = make(source, baseline="a", compare="difference")
    assert quote(table, "[b][Difference]") == "−0.4 s"


def test_the_lowest_typed_speedup_is_not_the_best():
    table = pasted(make, "| N | T | Speedup |\n| a | 2 s | 1x |\n| b | 1 s | 2x |", better="lower")
    assert shown(table) == {"N": ["a", "b"], "T": ["2 s", "1 s*"], "Speedup": ["1×", "2×*"]}


def test_a_tiny_ratio_is_not_shown_as_zero():
    assert quote(make("| N | T |\n| a | 1000 s |\n| b | 1.2 s |"), "[b / a][T]") == "0.0012×"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("R (samples/min) = B / T", "300 samples/min"),
        ("R (samples/ms) = 2 * (B / T) / 4", "0.0025 samples/ms"),
        ("R (samples/GB) = B / M", "2.5 samples/GB"),
        ("R (samples/min) = B / 2", "5 samples/min"),
    ],
)
def test_a_count_per_unit_follows_its_header(formula, expected):
    table = make("| N | B | T | M |\n| a | 10 | 2 s | 4 GB |", compute=formula)
    assert shown(table)["R"] == [expected]


def test_a_typed_mean_may_state_the_unit_of_bare_runs():
    table = make("| N | A | B | Mean (ms) |\n| a | 10 | 12 | 11 |", mean="A, B")
    assert quote(table, "[a][Mean]") == "11.00 ms"


def test_min_beside_max_is_not_minutes():
    assert shown(make("| N | T (min) | T (max) |\n| a | 12 | 15 |"))["T (min)"] == ["12"]
