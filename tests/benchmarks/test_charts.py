import multiprocessing
import os
import re
from xml.etree import ElementTree

import pytest

from benchpost.benchmarks.display import vega
from benchpost.benchmarks.display.chart import alt_text, chart_of
from benchpost.benchmarks.display.vega import renderer
from benchpost.benchmarks.display.vega.renderer import draw
from benchpost.benchmarks.display.words import words_for
from tests.benchmarks.tables import make, problem

WORDS = words_for("en")
SOURCE = """
    | GPUs | Zeta         | <Alpha> & "co" |
    | 16   | 1 ± 0.5 s    | 500 ms         |
    | 2    | 4 ± 1 s      | OOM            |
"""


def chart(option, source=SOURCE, **options):
    return chart_of(make(source, **options), option, WORDS)


def drawn(option, scheme=vega.LIGHT, **options):
    return draw(vega.specification(chart(option, **options), scheme))


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def bar_lengths(svg):
    """The width of each rounded bar, from the x coordinates of its outline."""
    root = ElementTree.fromstring(svg)
    groups = [g for g in root.findall(".//{*}g") if "mark-rect" in g.get("class", "")]
    outlines = [re.findall(r"-?[\d.]+", path.get("d"))[::2] for path in groups[0]]
    return [max(map(float, xs)) - min(map(float, xs)) for xs in outlines]


def test_bars_are_as_long_as_their_values_and_keep_the_order_of_the_table():
    svg = drawn("bar")
    one, half, four = bar_lengths(svg)
    assert (half / one, four / one) == pytest.approx((0.5, 4), rel=0.01)
    names = ["GPUs 16", "GPUs 2", "Zeta", '<Alpha> & "co"']
    assert sorted(names, key=texts(svg).index) == names
    assert {"OOM", "500 ms"} <= set(texts(svg))


def test_a_stack_shows_its_total_unless_it_has_a_gap():
    assert chart("bar, stacked").totals == ("1.5 s", "")
    assert "1.5 s" in texts(drawn("bar, stacked"))


def test_lines_on_log_axes_with_error_bars():
    svg = drawn("line, log x, log y")
    assert {"GPUs (log scale)", "0.1", "1", "10", "2", "16"} <= set(texts(svg))
    assert "mark-rule role-mark" in svg
    assert svg == drawn("line, log x, log y")


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_reader_forked_after_a_drawing_can_still_draw():
    svg = drawn("bar")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        spec = vega.specification(chart("bar"), vega.LIGHT)
        assert pool.apply_async(draw, [spec]).get(timeout=120) == svg


def test_lines_over_names():
    source = "| Size | A |\n| small | 1 |\n| large | 2 |"
    found = texts(drawn("line", source=source))
    assert found.index("small") < found.index("large")


def test_long_data_gives_a_series_for_each_second_label():
    source = "| Tool | N | V |\n| a | 1 | 5 |\n| a | 2 | 6 |\n| b | 1 | 7 |"
    lines = chart("line", source, labels="Tool, N")
    assert [(p.series, p.x, p.value) for p in lines.points] == [
        ("a", 1, 5),
        ("a", 2, 6),
        ("b", 1, 7),
    ]


@pytest.mark.parametrize(("scheme", "page"), [(vega.LIGHT, "#ffffff"), (vega.DARK, "#131416")])
def test_text_stands_out_from_the_page(scheme, page):
    def luminance(colour):
        channels = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    root = ElementTree.fromstring(drawn("bar", scheme))
    for colour in {node.get("fill") for node in root.findall(".//{*}text")}:
        darker, lighter = sorted((luminance(colour), luminance(page)))
        assert lighter / darker >= 4.5


def test_alt_text_gives_the_values():
    assert alt_text(chart("bar of Zeta"), WORDS) == (
        "Bar chart of Zeta (s). GPUs 16: 1 s; GPUs 2: 4 s."
    )


@pytest.mark.parametrize(
    ("option", "source", "said"),
    [
        ("bars", SOURCE, 'did you mean "bar"?'),
        ("line, logx", SOURCE, 'did you mean "log x"'),
        ("bar of Zta", SOURCE, 'did you mean "Zeta"?'),
        ("line, stacked", SOURCE, "only bars"),
        ("bar, log", "|N|V|\n|a|0|", "not above zero"),
        ("line, log x", "|N|V|\n|a|1|", "not all numbers"),
        ("bar of V, W", "|N|V|W|\n|a|1 s|1 GB|", "clashes"),
        ("bar", "|N|V|\n|a|yes|", "no column holds numbers"),
        ("bar", "|N|a|b|c|d|e|f|g|h|i|\n|x|" + "1|" * 9, "at most 8 series"),
    ],
)
def test_bad_charts(option, source, said):
    assert said in problem(chart, option, source).text


def test_a_crash_of_the_renderer_costs_only_that_chart(site):
    page = "# Home\n\n:::{benchmark} T\n:chart: bar\n\n|Tool|Time|\n|-|-|\n|A|1 ms|\n:::\n"
    renderer._child_of(os.getpid()).kill()
    build = site.write({"index.md": page}).build()
    (warning,) = build.warnings
    assert warning.startswith("index.md:4: WARNING: cannot draw the chart: the renderer crashed")
    assert build.body().select("table")
    again = site.build()
    assert again.warnings == []
    assert again.body().select(".bp-chart img")
