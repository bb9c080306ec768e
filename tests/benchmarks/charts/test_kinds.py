"""What each kind draws, and where."""

import pytest
from pytest import approx  # noqa: PT013

from benchpost.benchmarks.charts.svg import NARROW
from tests.benchmarks.charts.drawn import drawn, plan, table_of
from tests.benchmarks.tables import problem

TIMES = """
    | GPUs | Zeta         | <Alpha> & "co" |
    | 16   | 1 ± 0.5 s    | 500 ms         |
    | 2    | 4 ± 1 s      | OOM            |
"""
SERVING = table_of(
    ("Engine", "Clients", "Rate (req/s)", "Delay (ms)"),
    *(("old", 16, 2.5, 90), ("old", 1, 1.5, 20), ("old", 4, 3.5, 50)),
    *(("new", 1, 1.2, 10), ("new", 4, 4.5, 30), ("new", 16, 6.5, 70)),
)
TRADE = {"labels": "Engine, Clients", "better": "Rate = higher, Delay = lower"}


def near(expected):
    return approx(expected, abs=max(map(abs, expected)) / 200)


def lying(chart, **log):
    spans = ((bar["x"], bar["x"] + bar["width"]) for bar in chart("bar"))
    return [chart.x(end, **log) for span in spans for end in span]


def upright(chart):
    spans = ((bar["y"] + bar["height"], bar["y"]) for bar in chart("bar"))
    return [chart.y(end) for span in spans for end in span]


def test_bars_run_from_zero_to_their_values_in_the_order_of_the_table():
    chart = drawn(TIMES, "bar")
    assert lying(chart) == near([0, 1, 0, 0.5, 0, 4])
    assert chart.said("row-name") == ["GPUs 16", "GPUs 2"]
    assert chart.said("value") == ["1 s", "500 ms", "4 s", "OOM"]
    heights = [mark.at[1] for mark in chart("value")]
    assert heights == sorted(heights)
    assert [chart.x(x) for each in chart("whisker") for x, _ in each.strokes[0]] == near(
        [0.5, 1.5, 3, 5]
    )
    assert chart.said("bar")[:2] == ["Zeta, GPUs 16: 1 ± 0.5 s", '<Alpha> & "co", GPUs 16: 500 ms']


def test_a_negative_bar_runs_left_and_has_its_label_there():
    chart = drawn("|N|V|\n|a|-2|\n|b|3|", "bar")
    assert lying(chart) == near([-2, 0, 0, 3])
    assert chart("value")[0].box[2] < chart("bar")[0]["x"]


def test_a_stack_shows_its_total_unless_it_has_a_gap():
    chart = drawn(TIMES, "bar, stacked")
    assert lying(chart) == near([0, 1, 1, 1.5, 0, 4])
    assert chart.said("value")[-2:] == ["1.5 s", "OOM"]


def test_bars_on_a_log_axis_start_below_the_shortest():
    chart = drawn("|N|V|\n|a|1|\n|b|3000|", "bar, log")
    assert lying(chart, is_log=True) == approx([0.1, 1, 0.1, 3000], rel=0.02)


def test_columns_stand_in_groups_and_a_gap_keeps_its_place():
    chart = drawn(TIMES, "column")
    assert upright(chart) == near([0, 1, 0, 0.5, 0, 4])
    a, b, c, gap = (mark.at[0] for mark in chart("value"))
    assert [bar.at[0] for bar in chart("bar")] == near([a, b, c])
    assert [tick.at[0] for tick in chart("x-tick")] == near([(a + b) / 2, (c + gap) / 2])
    assert chart.said("value")[-1] == "OOM"
    plain, hatched, _ = (bar.element.get("fill") for bar in chart("bar"))
    assert plain.startswith("#")
    assert f'<pattern id="{hatched[5:-1]}"' in chart.source


def test_stacked_columns_show_their_parts():
    chart = drawn("|N|A|B|\n|x|30|50|\n|y|10|15|", "column, stacked")
    assert upright(chart) == near([0, 30, 30, 80, 0, 10, 10, 25])
    assert chart.said("value") == ["30", "50", "10", "15", "80", "25"]


def test_with_no_label_left_the_columns_name_the_groups():
    chart = drawn("|Engine|P50|P99|\n|a|1|2|\n|b|3|4|", "column", series="Engine")
    assert chart.said("x-tick") == ["P50", "P99"]
    assert upright(chart) == near([0, 1, 0, 3, 0, 2, 0, 4])


def test_lines_follow_their_setting_and_are_named_at_their_ends():
    chart = drawn(SERVING, "line of Delay", **TRADE)
    old, new = (chart.values(line.strokes[0]) for line in chart("line"))
    assert old + new == near([1, 20, 4, 50, 16, 90, 1, 10, 4, 30, 16, 70])
    assert {n.text: round(chart.y(n.at[1])) for n in chart("series-name")} == {"old": 90, "new": 70}
    assert not chart("swatch")
    assert len({point.element.get("d") for point in chart("point")}) == 2
    assert "Delay (ms) · lower is better" in chart.texts


def test_a_gap_breaks_a_line_and_is_named():
    chart = drawn("|N|V|\n|1|5|\n|2|6|\n|3|OOM|\n|4|8|", "line")
    assert [chart.values(part) for part in chart("line")[0].strokes] == [
        near([1, 5, 2, 6]),
        near([4, 8]),
    ]
    assert "No result for N 3: OOM" in chart.texts


def test_lines_on_log_axes_with_error_bars():
    chart = drawn(TIMES, "line, log x, log y")
    assert "GPUs (log scale)" in chart.texts
    ends = [chart.y(y, is_log=True) for each in chart("whisker") for _, y in each.strokes[0]]
    assert ends == approx([3, 5, 0.5, 1.5], rel=0.01)


@pytest.mark.parametrize(
    ("settings", "order"),
    [
        (["1", "8", "inf"], ["1", "8", "inf"]),
        (["inf", "16", "2"], ["2", "16", "inf"]),
        (["off", "8", "2", "auto"], ["off", "2", "8", "auto"]),
    ],
)
def test_a_word_among_settings_does_not_swap_the_axes(settings, order):
    rows = [(engine, rate, n + 0.5) for engine in "AB" for n, rate in enumerate(settings)]
    chart = drawn(table_of(("Engine", "Rate", "V"), *rows), "line", labels="Engine, Rate")
    assert chart.said("x-tick") == order
    assert sorted(chart.said("series-name")) == ["A", "B"]
    corners = chart("line")[0].strokes[0]
    assert [x for x, _ in corners] == near([tick.at[0] for tick in chart("x-tick")])
    assert [chart.y(y) for _, y in corners] == near([settings.index(each) + 0.5 for each in order])


def test_a_dense_line_keeps_every_point_and_is_dashed_in_place_of_markers():
    chart = drawn(table_of(("Step", "A", "B"), *((n, n % 7, 9) for n in range(900))), "line")
    assert [len(line.strokes[0]) for line in chart("line")] == [900, 900]
    assert [bool(line.element.get("stroke-dasharray")) for line in chart("line")] == [False, True]
    assert not chart("point")
    assert chart.said("spot")[0] == "A, Step 0: 0"


@pytest.mark.parametrize("kind", ["scatter", "line"])
def test_a_trade_off_is_joined_in_the_order_of_its_setting_and_labelled_by_it(kind):
    chart = drawn(SERVING, f"{kind} of Delay over Rate", **TRADE)
    assert chart.values(chart("line")[0].strokes[0]) == near([1.5, 20, 3.5, 50, 2.5, 90])
    assert len(chart("point-label")) == 6
    for label in chart("point-label"):
        nearest = min(chart("point"), key=lambda p: abs(complex(*p.at) - complex(*label.at)))
        assert f"Clients {label.text}," in nearest.text
    assert "Rate (req/s) · higher is better" in chart.texts


@pytest.mark.parametrize(
    ("better", "frontier"),
    [
        ("Rate = higher, Delay = lower", [1.2, 10, 1.5, 20, 4.5, 30, 6.5, 70]),
        ("Rate = higher, Delay = higher", [2.5, 90, 6.5, 70]),
        ("Rate = lower, Delay = lower", [1.2, 10]),
    ],
)
def test_the_frontier_follows_the_direction_of_each_axis(better, frontier):
    chart = drawn(SERVING, "scatter of Delay over Rate, frontier", **TRADE | {"better": better})
    filled = sorted(point.at for point in chart("point") if not point.element.get("stroke"))
    assert chart.values(filled) == near(frontier)
    assert list(dict.fromkeys(chart("frontier")[0].strokes[0])) == filled


def test_named_points_are_not_joined_and_their_frontier_is_a_staircase():
    source = "|Model|Cost|Score|\n|a|1.5|10|\n|b|3.5|30|\n|c|3.5|20|"
    chart = drawn(
        source, "scatter of Score over Cost, frontier", better="Cost = lower, Score = higher"
    )
    assert not chart("line")
    assert sorted(chart.said("point-label")) == ["a", "b", "c"]
    assert chart.values(chart("frontier")[0].strokes[0][1:]) == near([1.5, 10, 3.5, 10, 3.5, 30])


def test_a_heatmap_puts_each_value_in_its_cell_and_shades_it():
    source = "|Batch|Length|V|\n|1|128|10|\n|1|256|20|\n|8|256|50|\n|8|128|OOM|"
    chart = drawn(source, "heatmap", labels="Batch, Length")
    columns = {tick.at[0]: tick.text for tick in chart("x-tick")}
    rows = {round(name.at[1]): name.text for name in chart("row-name")}
    assert {(rows[round(v.at[1])], columns[v.at[0]]): v.text for v in chart("value")} == {
        ("Batch 1", "128"): "10",
        ("Batch 1", "256"): "20",
        ("Batch 8", "128"): "OOM",
        ("Batch 8", "256"): "50",
    }
    low, middle, gap, high = (cell["fill-opacity"] for cell in chart("cell"))
    assert ((middle - low) / (high - low), gap) == approx((0.25, 0), abs=0.01)


def test_a_heatmap_of_both_signs_has_two_colours_and_a_wide_one_continues_below():
    source = table_of(("N", *"ABCDEFGHIJ"), ("x", *(n * 1000.5 for n in range(-3, 7))))
    chart = drawn(source, "heatmap", NARROW)
    assert [cell.element.get("fill") for cell in chart("cell")] == ["#d55e00"] * 3 + ["#1478bd"] * 7
    assert len({cell["y"] for cell in chart("cell")}) == 2
    assert chart.said("x-tick") == list("ABCDEFGHIJ")


def test_a_box_has_quartiles_whiskers_and_outliers():
    runs = [*range(10, 26), 60]
    chart = drawn(
        table_of(("Tool", "Time (ms)"), *(("a", run) for run in runs)), "box", runs="Time"
    )
    (box,), (median,), (whisker,), (outlier,) = map(chart, ("box", "median", "whisker", "run"))
    (low, _), (high, _) = whisker.strokes[0]
    xs = low, box["x"], median.strokes[0][0][0], box["x"] + box["width"], high, outlier["cx"]
    assert list(map(chart.x, xs)) == near([10, 14, 18, 22, 25, 60])
    assert box.text == "a: median 18 ms, quartiles 14 ms and 22 ms, 17 runs"


def test_a_box_of_few_runs_shows_each():
    chart = drawn("|N|A|B|C|\n|x|1|2|4|", "box", mean="A, B, C")
    assert "Each run" in chart.texts
    assert [chart.x(run["cx"]) for run in chart("run")] == near([1, 2, 4])


def test_history_has_a_true_time_axis_and_a_band():
    days = {"2025-01-01": 10, "2025-04-11": 30, "2025-01-11": 20}
    chart = drawn(table_of(("Date", "V"), *((d, f"{v} ± 2") for d, v in days.items())), "line")
    (a, _), (b, _), (c, _) = corners = chart("line")[0].strokes[0]
    assert [chart.y(y) for _, y in corners] == near([10, 20, 30])
    assert (b - a) / (c - a) == approx(0.1, abs=0.001)
    march = next(tick for tick in chart("x-tick") if tick.text == "2025-03")
    assert (march.at[0] - a) / (c - a) == approx(0.59, abs=0.001)
    assert [chart.y(y) for _, y in chart("band")[0].strokes[0]] == near([12, 22, 32, 28, 18, 8])


@pytest.mark.parametrize(
    ("header", "names"),
    [("Commit", ["9000001", "1e00002", "5000003"]), ("Version", ["1.9", "1.10", "2.0"])],
)
def test_commits_and_versions_keep_their_order_at_even_steps(header, names):
    chart = drawn(
        table_of((header, "V"), *((n, 1.5) for n in names)),
        "line",
        labels=header,
        numbers=f"{header} = version",
    )
    a, b, c = (point.at[0] for point in chart("point"))
    assert chart.said("x-tick") == names
    assert b - a == approx(c - b, abs=0.2)


def test_a_commit_beside_its_date_makes_no_series():
    source = (
        "|Commit|Date|V|\n|abc1234|2025-01-01|1|\n|bcd2345|2025-01-01|2|\n|cde3456|2025-02-01|3|"
    )
    for over in ("Date", "Commit"):
        chart = plan(source, f"line of V over {over}", labels="Commit, Date")
        assert chart.series == ("",)
        assert all(name in chart.points[0].tip for name in ("abc1234", "2025-01-01"))


def test_commits_that_a_series_lacks_still_come_in_their_order():
    rows = [("a", "c1", 1), ("a", "c4", 4), ("b", "c2", 2), ("b", "c4", 4), ("c", "c3", 3)]
    dated = table_of(
        ("Job", "Commit", "Date", "V"), *((j, c, f"2025-01-0{d}", 1) for j, c, d in rows)
    )
    chart = drawn(
        dated, "line of V over Commit", numbers="Commit = version", labels="Job, Commit, Date"
    )
    assert chart.said("x-tick") == ["c1", "c2", "c3", "c4"]
    chart = drawn(
        table_of(("Job", "Commit", "V"), *rows[:4]),
        "line",
        numbers="Commit = version",
        labels="Job, Commit",
    )
    assert chart.said("x-tick") == ["c1", "c2", "c4"]


def test_runs_are_not_taken_for_series_and_a_band_stops_at_zero():
    source = "|Date|Run|V|\n|2025-01-01|1|1 ± 5|\n|2025-01-01|2|2 ± 1|\n|2025-01-09|1|3 ± 1|"
    assert ":runs:" in problem(drawn, source, "line", labels="Date, Run").text
    chart = drawn("|Date|V|\n|2025-01-01|1 ± 5|\n|2025-01-09|3 ± 1|", "line")
    assert chart.said("y-tick")[0] == "0"
    assert min(chart.y(y) for _, y in chart("band")[0].strokes[0]) == approx(0, abs=0.01)


def test_a_point_has_error_bars_on_both_axes():
    chart = drawn("|N|X|Y|\n|a|10 ± 4|20 ± 5|\n|b|2 ± 0|1 ± 0|", "scatter of Y over X")
    ends = [value for each in chart("whisker") for value in chart.values(each.strokes[0])]
    assert ends == near([10, 15, 10, 25, 6, 20, 14, 20])


def test_columns_of_one_title_stay_apart():
    source = "|N|a|b|\n|1|5|6|\n|2|7|8|"
    chart = plan(source, "line", columns="Old [a as Time], New [b as Time]")
    assert chart.series == ("Old, Time", "New, Time")


@pytest.mark.parametrize(
    ("header", "names", "share"),
    [
        ("Hash size", ["1", "2", "11"], 0.1),
        ("Day", ["20250130", "20250131", "20250209"], 0.1),
    ],
)
def test_what_only_looks_like_a_commit_or_a_date_is_not_taken_for_one(header, names, share):
    chart = drawn(table_of((header, "V"), *((n, 1.5) for n in names)), "line", labels=header)
    a, b, c = (point.at[0] for point in chart("point"))
    assert (b - a) / (c - a) == approx(share, abs=0.001)


def test_a_name_means_the_result_and_not_the_comparison_under_its_title():
    options = {"baseline": "old", "compare": "change", "values": "Rate", **TRADE}
    chart = plan(SERVING, chart="line of Rate over Clients", **options)
    assert list(chart.columns) == ["Rate (req/s)"]
