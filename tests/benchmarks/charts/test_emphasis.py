"""What a chart points out: highlights, printed values, annotations, fits and percentiles."""

import pytest
from pytest import approx  # noqa: PT013

from benchpost.benchmarks.charts import captions, marks, svg
from tests.benchmarks.charts.drawn import LINES, drawn, plan, table_of
from tests.benchmarks.tables import problem

WIDTHS = pytest.mark.parametrize("width", [svg.WIDE, svg.NARROW])
KERNELS = table_of(
    ("Batch", "Ours (µs)", "Base (µs)", "Other (µs)"),
    *((2**n, 100 + 20 * n, 200 + 50 * n, 260 + 40 * n) for n in range(12)),
)
COMPARED = {
    "labels": "Batch",
    "better": "lower across",
    "baseline": "Base",
    "compare": "speedup of Ours",
}
SPEEDUPS = [f"{(200 + 50 * n) / (100 + 20 * n):.2f}×" for n in range(12)]
TOOLS = table_of(("Tool", "Time (ms)"), ("a", 40), ("b", 10), ("c", "OOM"), ("d", 20))
RUNS = table_of(
    ("Tool", "Time (ms)"),
    *(("many", n) for n in range(1, 202)),
    *(("few", n) for n in (10, 20, 60)),
)


def accented(chart):
    return [bar.text for bar in chart("bar") if bar.element.get("fill") == marks.ACCENT]


def test_a_highlight_names_a_series_or_a_row():
    assert accented(drawn(TOOLS, "bar", highlight="b")) == ["b: 10 ms"]
    assert not accented(drawn(TOOLS, "bar"))
    names = accented(drawn(KERNELS, "column", highlight="Ours", **COMPARED))
    assert len(names) == 12
    assert all(name.startswith("Ours") for name in names)


def test_highlighted_and_muted_series_stay_apart():
    chart = plan(KERNELS, "line", highlight="Ours, Other", **COMPARED)
    assert len({marks.pen_of(chart, name).colour for name in chart.series}) == 3


@WIDTHS
@pytest.mark.parametrize("kind", ["bar", "column"])
def test_values_go_on_the_marks_that_they_compare(kind, width):
    chart = drawn(KERNELS, kind, width, values="Speedup", **COMPARED)
    assert chart.said("value") == SPEEDUPS
    assert "On the marks: Speedup" in chart.texts
    assert chart("bar")[0].text == "Ours, Batch 1: 100 µs · Speedup 2.00×"
    assert chart.faults() == []


def test_values_stand_level_where_they_can_and_cover_no_bar():
    chart = drawn(KERNELS, "column", highlight="Ours", values="Speedup", **COMPARED)
    for value in chart("value"):
        left, top, right, bottom = value.box
        below = [b for b in chart("bar") if b["x"] < right and left < b["x"] + b["width"]]
        assert right - left > bottom - top
        assert bottom <= min(bar["y"] for bar in below)


@pytest.mark.parametrize("kind", ["column", "line"])
def test_values_that_find_no_room_are_said_to_be_missing(kind):
    source = table_of(
        ("N", "A (s)", "B (s)"), *((n, 1000.25 + n, 900.25 + n) for n in range(1, 25))
    )
    options = {"labels": "N", "better": "lower across", "values": "A, B"}
    chart = drawn(source, kind, svg.NARROW, **options)
    assert len(chart("value") + chart("point-label")) < 48
    assert any("where there is room" in text for text in chart.texts)


def test_values_of_muted_rows_stay_and_a_gap_keeps_its_word():
    options = {"better": "lower", "baseline": "a", "compare": "speedup", "highlight": "b"}
    chart = drawn(TOOLS, "bar of Time", values="Speedup", **options)
    assert chart.said("value") == ["4.00×", "OOM", "2.00×"]


@WIDTHS
@pytest.mark.parametrize(("kind", "role"), [("column", "bar"), ("line, log x", "point")])
def test_an_annotation_points_at_its_mark(kind, role, width):
    notes = "8, Ours as Knee, 2048, Base as A long remark on the very highest of all the marks"
    chart = drawn(KERNELS, kind, width, annotate=notes, **COMPARED)
    named = [m for m in chart(role) if m.text.startswith(("Ours, Batch 8:", "Base, Batch 2048"))]
    heads = sorted(arrow.strokes[0][-1][0] for arrow in chart("pointer"))
    assert heads == approx(sorted(mark.at[0] for mark in named), abs=0.2)
    assert chart.faults() == []
    for left, top, right, bottom in (note.box for note in chart("note")):
        assert not any(left < m.at[0] < right and top < m.at[1] < bottom for m in chart(role))


def test_an_annotation_is_in_the_alternative_text_and_stays_text():
    chart = plan(TOOLS, "bar", annotate='b as "<b>Fast</b>, & small"')
    assert captions.alt_text(chart).endswith("<b>Fast</b>, & small: 10 ms (b).")
    assert drawn(TOOLS, "bar", annotate="b as <b>&").said("note") == ["<b>&"]


@pytest.mark.parametrize(
    ("source", "kind", "option", "text", "message"),
    [
        (TOOLS, "bar", "highlight", "z", 'no series or row "z"'),
        (TOOLS, "bar", "values", "Speed", '"Speed"'),
        (TOOLS, "bar", "annotate", "b", "has no text"),
        (TOOLS, "bar", "annotate", "c as Fails", "no result to point at"),
        (TOOLS, "bar", "annotate", "a as One, a as Two", "two annotations"),
        (TOOLS, "heatmap", "highlight", "a", "takes no :highlight:"),
        (KERNELS, "bar", "annotate", "8 as Knee", "names 3 marks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_at_its_option(source, kind, option, text, message):
    others = COMPARED if source is KERNELS else {}
    found = problem(plan, source, kind, **{option: text}, **others)
    assert message in found.message
    assert found.line == LINES[option]


def test_a_fit_is_the_least_squares_line():
    source = table_of(("N", "Time (s)"), (1, 2), (2, 3), (3, 5), (4, 6))
    chart = drawn(source, "scatter over N, fit", labels="N", range="0 .. 8")
    assert "Least squares: y = 1.4 x + 0.5, R² = 0.980" in chart.texts
    assert chart.values(chart("fit")[0].strokes[0]) == approx([1, 1.9, 4, 6.1], abs=0.02)


def test_a_fit_on_log_scales_gives_the_exponent():
    source = table_of(("N", "Time (s)"), *((n, 3 * n**2) for n in (1, 10, 100)))
    (equation,) = plan(source, "line, log x, log y, fit", labels="N").equations
    assert equation == "ln y = 2 ln x + 1.1, R² = 1.000"


def test_a_fit_needs_numbers_and_enough_of_them():
    assert "needs numbers" in problem(plan, TOOLS, "line, fit").message
    two = table_of(("N", "Time (s)"), (1, 2), (2, 3))
    assert "too few points" in problem(plan, two, "line, fit", labels="N").message


@WIDTHS
def test_a_cdf_steps_through_the_runs_and_gives_the_percentiles_that_they_can_tell(width):
    chart = drawn(RUNS, "cdf", width, runs="Time")
    assert chart.said("value") == ["101.0", "181.0", "199.0", "20.0"]
    steps = chart.values(chart("line")[1].strokes[0])
    assert steps == approx([10, 0, 10, 33.3, 20, 33.3, 20, 66.7, 60, 66.7, 60, 100], abs=0.6)
    assert chart.faults() == []


def test_a_cdf_needs_the_runs():
    assert "needs the runs" in problem(plan, TOOLS, "cdf").message


@pytest.mark.parametrize(("small", "axes"), [(9, 2), (300, 1)])
def test_panels_share_an_axis_unless_it_would_flatten_one(small, axes):
    source = table_of(("Tool", "First (ms)", "Next (ms)"), ("a", 700, small), ("b", 500, 8))
    chart = plan(source, "bar", panels="columns")
    assert len({panel.y for panel in chart.panels}) == axes


@pytest.mark.parametrize(
    ("options", "order"), [({}, ["2", "8", "32"]), ({"sort": "Time"}, ["8", "32", "2"])]
)
def test_numeric_settings_are_in_order_unless_the_author_sorts(options, order):
    source = table_of(("Threads", "Time (s)"), (32, 2), (2, 3), (8, 1))
    assert drawn(source, "column", labels="Threads", **options).said("x-tick") == order


@WIDTHS
def test_every_point_of_a_crowded_frontier_is_named(width):
    source = table_of(
        ("Model", "Time (s)", "Size (MB)"),
        *((f"model-{name}", 1 + n / 20, 9 - n / 20) for n, name in enumerate("abcdefg")),
        ("slow", 9, 1),
    )
    better = "Time = lower, Size = lower"
    chart = drawn(source, "scatter of Size over Time, frontier", width, better=better)
    assert all(f"model-{name}" in "".join(chart.texts) for name in "abcdefg")
    assert chart.faults() == []
