import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpost.captions.labels import read_label
from benchpost.captions.numbering import fill_numbers, find_numbering_problems


@pytest.mark.parametrize(
    ("text", "series", "number", "rest"),
    [
        ("Table 1: Sizes", "table", "1", "Sizes"),
        ("Fig. 2. The design", "figure", "2", "The design"),
        ("FIGURE 3 - Loss", "figure", "3", "Loss"),
        ("Figure 4 Loss curves", "figure", "4", "Loss curves"),
        ("Figure 2(a): Left", "figure", "2a", "Left"),
        ("Figure 1.2: Nested", "figure", "1.2", "Nested"),
        ("Figure 5. 3 runs", "figure", "5", "3 runs"),
        ("Table A1. Extra", "table", "A1", "Extra"),
        ("Table II: Roman", "table", "II", "Roman"),
        ("Table: Unnumbered", "table", "", "Unnumbered"),
        ("表 1 实验结果", "table", "1", "实验结果"),
        ("图3：吞吐量", "figure", "3", "吞吐量"),
        ("**图 3：**吞吐量", "figure", "3", "吞吐量"),
        ("図３. 概要", "figure", "3", "概要"),
        ("図3", "figure", "3", ""),
    ],
)
def test_captions(text, series, number, rest):
    label = read_label(text)
    assert (label.series, label.number, text[label.length :]) == (series, number, rest)


@pytest.mark.parametrize(
    "text",
    [
        "Table 1 summarizes the results.",
        "Figure 6 above shows it.",
        "Figure 2, our method, wins.",
        "Figure 1-3 show it.",
        "Figure 1 (left) shows it.",
        "Table of Contents",
        "Tables: none",
        "Figure it out: now",
        "图 1 展示了结果",
        "图1显示，速度更快",
        "図1は概要です",
        "図 2 に示すように",
        "表示：无",
    ],
)
def test_prose(text):
    assert read_label(text) is None


def test_counted_numbers_go_around_typed_ones():
    assert fill_numbers(["", "3", "", "2", ""]) == ["1", "3", "4", "2", "5"]


@given(st.lists(st.sampled_from(["", "", "1", "2", "3", "7", "A1"])))
def test_typed_numbers_are_kept_and_counted_ones_never_clash(typed):
    numbers = fill_numbers(typed)
    for wanted, number in zip(typed, numbers, strict=True):
        assert number == wanted if wanted else numbers.count(number) == 1


@pytest.mark.parametrize(
    ("numbers", "blamed"),
    [("1 2 3", []), ("2 1", []), ("1a 1b 2", []), ("2 3", [0]), ("1 3", [1]), ("1 1 2", [1])],
)
def test_repeats_and_gaps(numbers, blamed):
    assert [
        position for position, _ in find_numbering_problems(numbers.split(), numbers.split())
    ] == blamed
