"""Reductions, steps, summaries, ranges and words: what posts say of their numbers."""

import pytest

from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.export import to_csv
from benchpost.benchmarks.present.legend import words_for
from benchpost.benchmarks.quantities import split_leading
from tests.benchmarks.tables import answered, make, pasted, problem, quote, rows, shown

SERVING = rows(
    "C|Engine|TTFT (ms)|Rate (tok/s)",
    *("1|old|100|10", "1|new|64|230", "8|old|200|20", "8|new|210|900"),
)
BETTER = "TTFT = lower, Rate = higher"


@pytest.fixture(scope="module")
def serving():
    compare = "reduction of TTFT as Saved, speedup of Rate"
    summary = "median of Saved, geomean of Saved, Speedup as Overall"
    return make(SERVING, better=BETTER, baseline="old", compare=compare, summary=summary)


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("[1, new][Saved]", "36.0%"),
        ("[*][Saved][max]", "36.0%"),
        ("[*][Speedup][min]", "23.00×"),
        ("[*][Speedup][range, 0]", "23–45×"),
        ("[*][Saved][range]", "−5.0% to 36.0%"),
        ("[new][TTFT][range]", "64–210 ms"),
        ("[*, new][TTFT][sum]", "274 ms"),
        ("[new / old][Rate][max]", "45.00×"),
        ("[new / old][TTFT][change, geomean]", "−18.0%"),
        ("[Median][Saved]", "15.5%"),
        ("[Overall, new][Saved]", "18.0%"),
        ("[Overall][Speedup]", "32.17×"),
        ("[1, new / 1, old][TTFT][words]", "36% lower"),
        ("[8, new / 8, old][TTFT][words]", "5.0% higher"),
        ("[8, old / 1, old][TTFT][words]", "2.0× as high"),
        ("[1, old / 1, old][TTFT][words]", "the same"),
        ("[1, old / 8, new][Rate][words]", "99% lower"),
        ("[1, new / 1, old][TTFT][speedup, words]", "1.56× faster"),
        ("[8, new / 8, old][TTFT][speedup, words]", "1.05× slower"),
        ("[8, new / 8, old][TTFT][speedup, words, 0]", "1.1× slower"),
        ("[1, new / 1, old][TTFT][difference, words]", "36 ms lower"),
        ("[8, new][Saved][words]", "5.0% higher"),
        ("[*, new / *, old][Rate][range, words]", "23–45× as high"),
        ("[old / new][Rate][range, words]", "96–98% lower"),
        ("[*][Saved][range, words, 0]", "5% higher to 36% lower"),
    ],
)
def test_quotes(serving, brackets, expected):
    assert quote(serving, brackets) == expected


@pytest.mark.parametrize(
    ("brackets", "said"),
    [
        ("[*][Saved]", "add [max]"),
        ("[*][Speedup][sum]", "have no sum"),
        ("[*][TTFT .. Rate][max]", "clashes"),
        ("[1, new][TTFT][words]", "needs two rows"),
        ("[Median][Rate]", "add the column to :summary:"),
    ],
)
def test_bad_quotes(serving, brackets, said):
    assert said in problem(quote, serving, brackets).text


def test_a_quote_says_what_it_compares_and_where(serving):
    found = answered(serving, "[*][Saved][max]")
    assert found.about == "Maximum. TTFT: 1, new (64 ms) against 1, old (100 ms)."
    assert found.cells == ((1, 4), (1, 2), (0, 2))
    assert answered(serving, "[1, new / 1, old][TTFT][words]", "zh").text == "低 36%"


def test_faster_is_said_only_of_speed_and_nothing_is_rounded_to_all_or_none():
    table = pasted(make, rows("N|M|T", "a|2 GB|10000 s", "b|1 GB|1 s"), better="lower")
    assert quote(table, "[b / a][M][speedup, words]") == "2.00× better"
    assert quote(table, "[b / a][T][words]") == "99.99% lower"


def test_every_quote_of_noise_is_marked():
    source = rows("X|R1|R2|R3", "a|10|14|9", "b|9|12|8")
    table = make(source, mean="R*", better="lower", baseline="a", compare="speedup")
    for brackets in ("[b][Speedup]", "[a / b][Mean]", "[*][Speedup][max]", "[*][Speedup][geomean]"):
        assert quote(table, brackets) == "1.14×†"
    assert quote(table, "[b][Speedup][words]") == "not measurably different"
    assert "Welch" in answered(table, "[b][Speedup][words]").about


def test_a_summary_leaves_out_gaps_and_typed_totals():
    table = pasted(make, rows("N|T", "a|1", "b|OOM", "c|5", "Total|6"), summary="mean")
    assert quote(table, "[*][T][max]") == "5‡"
    assert quote(table, "[mean][T]") == "3‡"
    assert quote(pasted(make, rows("Function|T", "sort|1", "abs|2", "sum|9")), "[*][T][max]") == "9"


def test_several_measures_are_pivoted_at_once():
    options = {"better": BETTER, "baseline": "old", "compare": "speedup", "unit": "TTFT = s"}
    table = make(SERVING, pivot="TTFT, Rate by Engine", **options)
    assert shown(table) == {
        "C": ["1", "8"],
        "TTFT/old": ["0.100 s", "0.200 s*"],
        "TTFT/new": ["0.064 s*", "0.210 s"],
        "Rate/old": ["10 tok/s", "20 tok/s"],
        "Rate/new": ["230 tok/s*", "900 tok/s*"],
        "Speedup/TTFT": ["1.56×", "0.95×"],
        "Speedup/Rate": ["23.00×", "45.00×"],
    }
    assert quote(table, "[8][Rate, new / Rate, old]") == quote(table, "[8][Rate speedup]")


def test_each_step_against_the_one_that_is_shown_above():
    source = rows("Step|T", "c|4", "a|10", "b|8")
    table = make(source, baseline="previous", compare="change", sort="Step")
    assert shown(table)["Change"] == ["–", "−20.0%", "−50.0%"]
    assert legend.reading(table, words_for("en")) == ["Baseline: the row above."]
    named = make(rows("Step|T", "a|10", "Previous|8"), baseline="previous", compare="change")
    assert shown(named)["Change"] == ["+25.0%", "0.0%"]


@pytest.mark.parametrize("compare", ["change inline", "change of T inline"])
def test_an_inline_comparison_checks_the_one_that_was_typed(compare):
    warnings, source = [], rows("N|T", "a|9.0", "b|6.7 (-25.6%)", "c|4.5 (-40.0%)")
    table = make(source, warnings, numbers="leading", baseline="a", compare=compare)
    assert shown(table) == {"N": ["a", "b", "c"], "T": ["9.0", "6.7", "4.5"]}
    assert [warning.message.split("gives ")[1] for warning in warnings] == ["-50.00%"]
    assert to_csv(table).endswith(b"c,4.5,-50\r\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6.7 (-25.6%)", (6.7, "", "(-25.6%)")),
        ("76.1% (761/1,000)", (76.1, "%", "(761/1,000)")),
        ("37.6s avg", (37.6, "s", "avg")),
        ("37.6 avg", (37.6, "", "avg")),
        ("1.91x ⚡", (1.91, "×", "⚡")),
        ("1 h 30 min (cold)", (90, "min", "(cold)")),
        *((text, None) for text in ("10-20", "10 to 20", "10 / 20 ms", "1,5 s", "2 x 8", "> 5")),
    ],
)
def test_leading_numbers(text, expected):
    found = split_leading(text)
    assert (found and (found[0].value, found[0].unit.symbol, found[1])) == expected


def test_a_leading_number_counts_only_when_the_author_says_so():
    source = rows("N|T", "a|18 hours ($580)", "b|1.5 days ($1160)")
    assert ":numbers: leading" in problem(make, source, baseline="a", compare="ratio").remedy
    table = make(source, numbers="T = leading", baseline="a", compare="ratio")
    assert quote(table, "[b][Ratio]") == "2.00×"


def test_a_baseline_that_failed_in_some_rows_leaves_gaps():
    source = rows("Size|Old|New", "a|36|54", "b|OOM|55")
    table = make(source, better="higher", baseline="Old", compare="speedup")
    assert shown(table)["Speedup"] == ["1.50×", "–"]
    assert quote(table, "[*][Speedup][max]") == "1.50×‡"


def test_a_step_follows_the_row_above_in_its_group():
    source = rows("Engine|Batch|T", "a|1|10", "a|8|30", "b|1|8", "b|8|20")
    table = pasted(make, source, baseline="previous", compare="ratio")
    assert shown(table)["Ratio"] == ["–", "3.00×", "–", "2.50×"]


def test_words_and_cells_follow_the_quoted_row():
    source = rows("Metric|Old|New", "Time|2 s|1 s", "Memory|3 GB|2 GB", "Margin|-10|5")
    table = pasted(make, source, better="lower across")
    assert quote(table, "[Time][New / Old][speedup, words]") == "2.00× faster"
    assert quote(table, "[Memory][New / Old][speedup, words]") == "1.50× better"
    assert quote(table, "[Margin][New / Old][words]") == "150% higher"
    assert answered(pasted(make, rows("N|A|B", "x|1|2", "y|3|4")), "[*][*][max]").cells == ((1, 2),)
