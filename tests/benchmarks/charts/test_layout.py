"""Panels, guides, ticks and words, and that nothing collides."""

import random

import pytest
from pytest import approx  # noqa: PT013

from benchpost.benchmarks.charts import svg
from benchpost.benchmarks.charts.captions import alt_text
from tests.benchmarks.charts.drawn import (
    LINES,
    Drawn,
    drawn,
    number,
    plan,
    standalone_svg,
    table_of,
)
from tests.benchmarks.tables import problem

SOURCE = table_of(
    ("GPU", "Engine", "Batch", "Time (ms)", "Memory (GB)"),
    *(
        (gpu, engine, batch, batch * slow * cost + 0.5, batch + 0.5)
        for gpu, slow in (("A100", 3), ("H100", 1))
        for engine, cost in (("old", 20), ("new", 10))
        for batch in (1, 2, 4)
    ),
)
LABELS = {"labels": "GPU, Engine, Batch", "better": "Time = lower, Memory = lower"}
SMALL = "|N|V (ms)|\n|1|10|\n|2|30|"


def test_panels_share_their_axes_and_legend_and_stack_on_a_phone():
    wide, narrow = (
        drawn(SOURCE, "line of Time", width, panels="GPU", **LABELS)
        for width in (svg.WIDE, svg.NARROW)
    )
    for chart, same in ((wide, 1), (narrow, 0)):
        ticks = chart.said("y-tick")
        assert ticks[: len(ticks) // 2] == ticks[len(ticks) // 2 :]
        assert chart.texts.count("old") == 1
        a100, h100 = (mark.at for mark in chart.words if mark.text in ("A100", "H100"))
        assert a100[same] == h100[same]
        assert a100[1 - same] < h100[1 - same]
    assert [wide.y(line.strokes[0][-1][1]) for line in wide("line")] == approx(
        [240.5, 120.5, 80.5, 40.5], abs=0.3
    )


def test_each_column_can_have_a_panel_with_its_own_unit():
    chart = drawn(SOURCE, "line", panels="columns", filter="GPU = H100", **LABELS)
    assert {"Time (ms) · lower is better", "Memory (GB) · lower is better"} <= set(chart.texts)
    assert len(chart("line")) == 4


def test_a_rule_is_converted_named_and_within_the_axis():
    chart = drawn(SMALL, "line", rule="V = 1.5 s as Target, N = 1.5, 1,200")
    target, plain, upright = (rule.strokes[0] for rule in chart("rule"))
    assert [chart.y(y) for _, y in target + plain] == approx([1500] * 2 + [1200] * 2, abs=1)
    assert [chart.x(x) for x, _ in upright] == approx([1.5, 1.5], abs=0.01)
    assert {"Target (1.5 s)", "1,200 ms"} <= set(chart.texts)
    assert max(map(number, chart.said("y-tick"))) >= 1500


def test_a_range_sets_the_ends_of_an_axis():
    ticks = drawn(SMALL, "line", range="5 .. 0.04 s").said("y-tick")
    assert (ticks[0], ticks[-1]) == ("5", "40")
    assert drawn(SMALL, "column", range=".. 100").said("y-tick")[-1] == "100"


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ((0.1, 2258.212337970085), ["0", "500", "1000", "1500", "2000", "2500"]),
        ((0.7, 0.92), ["0.70", "0.75", "0.80", "0.85", "0.90", "0.95"]),
        ((1e6, 2.2e7), ["0", "5M", "10M", "15M", "20M", "25M"]),
        (("1e-9", "3e-9"), ["0", "5e−10", "1e−9", "1.5e−9", "2e−9", "2.5e−9", "3e−9"]),
        (("12%", "48%"), ["0%", "10%", "20%", "30%", "40%", "50%"]),
    ],
)
def test_ticks_are_round(values, ticks):
    assert drawn(table_of(("N", "V"), *enumerate(values)), "line").said("y-tick") == ticks


def test_a_label_with_many_digits_is_no_tick():
    chart = drawn("|N|V|\n|101.33333333333|1|\n|2258.212337970085|2|", "line", labels="N")
    assert chart.said("x-tick") == ["0", "500", "1000", "1500", "2000"]


@pytest.mark.parametrize("seed", range(12))
def test_no_text_collides_or_is_clipped(seed):
    draw = random.Random(seed)
    names = [
        "a",
        "Llama-3.1-70B-Instruct",
        "混合专家模型的推理吞吐量",
        "a name of many short words " * 2,
        "8",
        "x" * 45,
    ]
    size, low = 10 ** draw.randint(-4, 8), draw.choice([0.01, 0.9, -1])
    rows = [
        (name, engine, batch, *(f"{draw.uniform(low, 1) * size:.4g}" for _ in "xy"))
        for name in draw.sample(names, 2)
        for engine in draw.sample(names, 1 + seed % 3)
        for batch in draw.sample([1, 2, 8, 64, 512, 4096, 100_000], draw.randint(1, 4))
    ]
    source = table_of(("Model", "Engine", "Batch", "X", "Y"), *rows)
    for chart in ("bar of Y", "column of Y", "line of Y", "scatter of Y over X", "heatmap of Y"):
        for panels in ({}, {"panels": "Model"}):
            planned = plan(source, chart, labels="Model, Engine, Batch", **panels)
            for width in (svg.WIDE, svg.NARROW):
                assert Drawn(standalone_svg(planned, width)).faults() == [], (
                    chart,
                    panels,
                    width,
                )


def test_a_tall_chart_is_printed_in_strips_that_hold_each_text_once():
    chart = plan(table_of(("N", "V"), *((f"row {n}", n) for n in range(60))), "bar")
    strips = list(map(Drawn, svg.as_strips(svg.draw(chart, svg.WIDE, "bp"))))
    assert max(float(strip.root.get("height")) for strip in strips) <= 540
    assert [name for strip in strips for name in strip.said("row-name")] == [
        f"row {n}" for n in range(60)
    ]


def test_text_stays_text():
    chart = drawn("|N|V|\n|</text><script>\uffff&|1|", "bar")
    assert chart.said("row-name") == ["</text><script>\ufffd&"]


def test_alternative_text_gives_the_finding():
    assert alt_text(plan(SMALL, "bar", better="lower")) == (
        "Bar chart of V by N. Lowest: 10 ms (N 1). Highest: 30 ms (N 2)."
    )
    long = table_of(("Step", "Loss"), *((n, abs(n - 600) + 1) for n in range(1000)))
    assert alt_text(plan(long, "line")) == (
        "Line chart of Loss over Step. From 601 at 0 to 400 at 999, with a low of 1 at 600."
    )
    assert alt_text(plan(SOURCE, "scatter of Time over Memory, frontier", **LABELS)).endswith(
        "On the frontier: 10.5 ms (H100, new, Batch 1, Memory 1.5 GB)."
    )


@pytest.mark.parametrize(
    ("source", "chart", "options", "said"),
    [
        (SMALL, "bars", {}, 'did you mean "bar"?'),
        (SMALL, "line, logx", {}, 'did you mean "log x"'),
        (SMALL, "bar of Vv", {}, "there is no column"),
        (SMALL, "line, stacked", {}, "only bar and column charts"),
        (SMALL, "scatter", {}, "needs a column for its x axis"),
        (SMALL, "line of V over V", {}, "two parts"),
        (SMALL, "box", {}, "needs the runs"),
        (SMALL, "line, frontier", {"better": "lower"}, 'which way "N" is better'),
        (SMALL, "bar", {"series": "V"}, "not a label"),
        (SMALL, "bar", {"panels": "M"}, "there is no column"),
        (SMALL, "bar", {"range": "5 .. 40"}, "bars start at zero"),
        (SMALL, "line", {"range": "0 .. 20"}, "would cut off part of the chart"),
        (SMALL, "line", {"range": "20"}, "is not a range"),
        (SMALL, "line", {"rule": "3 GB"}, "does not fit an axis in ms"),
        (SMALL, "line, log", {"rule": "0"}, "no place on a logarithmic axis"),
        (SMALL, "bar", {"rule": "N = 1"}, 'no scale of "N"'),
        (SMALL, "heatmap", {"rule": "1"}, "takes no :rule:"),
        ("|N|V|\n|a|1|", "line, log x", {}, "not all numbers"),
        ("|N|V|\n|a|yes|", "bar", {}, "no column holds numbers"),
        ("|Date|V|\n|2025-02-30|1|", "line", {}, "2025-02-30"),
        ("|N|a|b|c|d|e|f|g|h|i|\n|x|" + "1|" * 9, "bar", {}, "at most 8 series"),
        (table_of(("N", "V"), *((f"r{n}", n) for n in range(30))), "column", {}, 'write "bar"'),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why_at_its_option(source, chart, options, said):
    found = problem(plan, source, chart, **options)
    assert said in found.text
    assert found.line == LINES[next((name for name in options if name in LINES), "chart")]


@pytest.mark.parametrize(
    ("source", "chart", "said"),
    [
        ("|N|V|\n|a|0|", "bar, log", "not above zero"),
        ("|N|V|W|\n|a|1|-1|", "column, stacked", "not above zero"),
        ("|N|V|W|\n|a|1 s|1 GB|", "bar of V, W", "clashes"),
    ],
)
def test_a_value_that_cannot_be_drawn_is_named_at_its_cell(source, chart, said):
    found = problem(plan, source, chart)
    assert (said in found.text, found.line) == (True, 2)


def test_panels_of_unlike_units_have_their_own_axes():
    source = "|Job|N|V|\n|a|1|2 ms|\n|a|2|3 s|\n|b|1|5 GB|\n|b|2|8 GB|\n|c|1|OOM|"
    a, b, c = plan(source, "line", labels="Job, N", panels="Job").panels
    assert (a.y.unit.symbol, a.y.high, b.y.unit.symbol, b.y.high) == ("ms", 3000, "GB", 8)
    assert c.y == a.y


def test_billions_of_bytes_are_not_marked_as_bytes():
    chart = plan(table_of(("N", "size_bytes"), ("a", 2 * 10**9), ("b", 4 * 10**9)), "column")
    drawing = standalone_svg(chart)
    assert ">4G<" in drawing
    assert ">4B<" not in drawing


@pytest.mark.parametrize(("count", "is_said"), [(3, False), (80, True)])
def test_a_chart_says_so_if_labels_have_no_room(count, is_said):
    source = table_of(("Batch", "X", "Y"), *((n, n + 0.5, 2.5 * n) for n in range(1, count + 1)))
    drawing = standalone_svg(plan(source, "scatter of Y over X"))
    assert ("where there is room" in drawing) == is_said
