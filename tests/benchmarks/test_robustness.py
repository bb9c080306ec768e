"""Whatever is typed, the outcome is a table or a located problem."""

import re
from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from benchpost.benchmarks.charts.captions import alt_text
from benchpost.benchmarks.charts.plan import chart_of
from benchpost.benchmarks.charts.svg import NARROW
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.export import to_csv
from benchpost.benchmarks.present.legend import words_for
from benchpost.util.problems import InputError
from tests.benchmarks.charts.drawn import standalone_svg
from tests.benchmarks.tables import make, options_of, quote, shown

WORDS = words_for("en")
CELLS = [
    *("1", "2", "0", "-3", "1.5", "1e-99", "9e99", "2s", "5ms", "3GB", "4%", "2x", "7B"),
    *("1±0.1", "0±0", "OOM", "1/2", "1m5s", "$4", ""),
]
CHARTS = [
    *("bar", "bar, log", "bar, stacked", "column", "line", "line, log y", "heatmap", "box"),
    *("scatter of A over B", "scatter of A over B, log x, frontier"),
]
OPTIONS = {
    "filter": ["A > 1", "K = x", "K != x or y", "A", "="],
    "labels": ["N, K", "A", "N .. B", "*", ","],
    "runs": ["A", "A, B", "*", "N .. B", ","],
    "pivot": ["A by K", "A, B by K", "A by N", "A by A", "K by A", "by"],
    "rows": ["a", "x as z, *", "*", "a, a", ","],
    "mean": ["A, B", "*", "A as B", "A, no spread", "no spread", "K", ","],
    "median": ["A .. B", "Mean", "A"],
    "geomean": ["A, B"],
    "compute": ["C = A / B", "C (%) = A ** B", "C (s) = A * B - 1", "B = 2", "C = K", "="],
    "better": ["lower", "higher across", "A = lower, x = higher", "neither", "B = neither", "="],
    "baseline": ["a", "x", "A", "a, x", "*", "Mean", "previous", ","],
    "compare": [
        "speedup",
        "reduction inline",
        "gain, difference",
        "ratio of B as A",
        "change of K",
        "relative",
        ",",
    ],
    "percentiles": ["50, 99", "50 of A", "101"],
    "spread": ["ci95"],
    "test": ["welch", "mann-whitney"],
    "numbers": ["leading", "K = leading"],
    "summary": ["geomean", "mean of A, max", "sum of *", "min of K", ","],
    "sort": ["A", "K descending, B", "N", ","],
    "columns": ["B", "G [A, *]", "G [N, A]", "A as B", "N", ","],
    "unit": ["ms", "A = GB", "%", "K", "="],
    "decimals": ["0", "A = 12"],
}
options = st.lists(st.sampled_from(list(OPTIONS)), max_size=4).flatmap(
    lambda names: st.fixed_dictionaries({name: st.sampled_from(OPTIONS[name]) for name in names})
)
cells = st.lists(st.sampled_from(CELLS), min_size=1, max_size=3).flatmap(
    lambda few: st.lists(st.sampled_from(few), min_size=8, max_size=8)
)


def check(table):
    assert {len(texts) for texts in shown(table).values()} == {table.height}
    assert to_csv(table).count(b"\r\n") == table.height + 1
    legend.reading(table, WORDS)
    legend.notes(table, WORDS)
    for brackets in (
        "[a, x]",
        "[a, x / b, y][A]",
        "[a, x][A / B][difference, spread]",
        "[*][A][range]",
        "[x / y][A][geomean, words]",
        "[*][A / B][speedup, range, words]",
        "[*][*][max]",
        "[a, x / a, y][B][words]",
        "[max][A]",
    ):
        with suppress(InputError):
            assert quote(table, brackets)
    for kind in CHARTS:
        with suppress(InputError):
            chart = chart_of(table, options_of(chart=kind), WORDS)
            assert alt_text(chart)
            assert not re.search(r"\b(nan|inf)\b", standalone_svg(chart, NARROW))


def is_accepted(source, **chosen):
    """Check the table, or else that the refusal says where and what to do."""
    try:
        table = make(source, [], **chosen)
    except InputError as error:
        refusal = error.problem
    else:
        check(table)
        return True
    assert refusal.line or "check these guesses" in refusal.remedy  # Asked at the directive.
    assert refusal.remedy
    return False


def test_any_cells_with_any_options():
    outcomes = Counter()

    @settings(max_examples=200)
    @given(cells, options.filter(bool))
    def attempt(values, chosen):
        source = "|N|K|A|B|\n|a|x|{}|{}|\n|a|y|{}|{}|\n|b|x|{}|{}|\n|b|y|{}|{}|".format(*values)
        assert is_accepted(source)
        outcomes[is_accepted(source, **chosen)] += 1

    attempt()
    assert outcomes[True] >= 30
    assert outcomes[False] >= 30


@settings(max_examples=200)
@given(
    st.lists(st.integers(0, 999).map(str), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.text('a1.,;\t\n"#[]{}: ', max_size=30),
    st.integers(0, 40),
)
def test_a_file_is_read_exactly_and_any_damage_to_it_is_survived(
    tmp_path_factory, numbers, separator, noise, place
):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    names = [f"row {letter}" for letter in "abcd"[: len(numbers)]]
    rows = [("Name", "Score"), *zip(names, numbers, strict=True)]
    text = "".join(separator.join(row) + "\n" for row in rows)
    path.write_text(text)
    assert shown(make(path)) == {"Name": names, "Score": numbers}
    for damaged in (noise, text[:place] + noise + text[place:]):
        path.write_text(damaged)
        is_accepted(path)
