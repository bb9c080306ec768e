"""Tables and charts as a reader meets them: signs, sorting, scrolling, tips and translations."""

import pytest

from tests.benchmarks.charts.drawn import table_of
from tests.benchmarks.charts.test_figures import block, figure
from tests.pdf.printed import print_book
from tests.sites import Pages

SUITE = table_of(
    ("Test", "Before (ms)", "After (ms)"),
    ("loses", "40 ± 1", "80 ± 1"),
    ("fails", "10 ± 1", "OOM"),
    ("gains", "2 s", "900 ± 5"),
    ("unsure", "98 ± 6", "97 ± 5"),
    ("rounds", "1000", "999"),
)
RUNS = table_of(
    ("Tool", "Time (ms)"),
    *(("base", n) for n in (10, 20) * 20),
    *(("real", n) for n in (7, 17) * 20),
    *(("noisy", n) for n in (9, 20) * 20),
)
WIDE = table_of(
    ("Group", "Engine", *(f"Result {n} (ms)" for n in range(8))),
    *((group, engine, *range(1000, 1008)) for group in "xy" for engine in ("one", "two")),
)


def suite(**options):
    options = {"better": "lower across", "baseline": "Before", "compare": "speedup"} | options
    return block("benchmark", "Suite", SUITE + "\n", **options)


def runs(**options):
    options = {"runs": "Time", "better": "lower", "baseline": "base"} | options
    return block("benchmark", "Runs", RUNS + "\n", compare="speedup", **options)


CASES = {
    "suite": "# Page\n\n" + suite(summary="geomean", chart="bar"),
    "inline": "# Page\n\n" + suite(compare="change inline"),
    "runs": "# Page\n\n" + runs(),
    "steps": "# Page\n\n" + runs(baseline="previous"),
    "wide": "# Page\n\n" + block("benchmark", "Wide", WIDE + "\n"),
    "box": "# Page\n\n" + figure("Box", RUNS + "\n", runs="Time", chart="box"),
    "zh": "---\nlang: zh\n---\n# 页\n\n{bench}`zh[gains][Speedup]`\n\n"
    + suite(name="zh", compare="speedup, change, ratio as Mine", chart="bar of Speedup")
    + block("benchmark", "均值", table_of(("T", "A", "B"), ("x", 1, 2)) + "\n", mean="A, B"),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("reading"), CASES)


@pytest.fixture
def visit(pages, browser):
    opened = []

    def visit(name, width=1280, **settings):
        opened.append(
            page := browser.new_page(viewport={"width": width, "height": 800}, **settings)
        )
        page.goto((pages.build.out / f"{name}.html").as_uri())
        return page

    yield visit
    for page in opened:
        page.close()


def rows_with(page, sign):
    return [each.find_parent("tr").th.text.strip() for each in page.select(f"td .bp-{sign}")]


def test_only_a_difference_beyond_noise_spread_and_rounding_has_a_sign(pages):
    assert [pages.warnings(name) for name in CASES] == [[]] * len(CASES)
    assert rows_with(pages["suite"], "better") == ["gains", "Geomean"]
    assert rows_with(pages["suite"], "worse") == rows_with(pages["inline"], "worse") == ["loses"]
    assert pages["inline"].select_one(".bp-worse").text.strip() == "(+100.0%)"
    assert rows_with(pages["runs"], "better") == ["real"]
    assert "✓ better" in pages["suite"].text
    assert "✓" not in pages["wide"].text


def test_rows_that_depend_on_each_other_cannot_be_sorted(pages):
    assert pages["runs"].select("[data-ranks]")
    assert not pages["steps"].select("[data-ranks]")
    assert not pages["wide"].select("[data-ranks]")


def test_our_headers_are_translated_and_quotes_keep_their_names(pages):
    headers = [text.strip() for text in pages.texts("zh", "thead th")]
    assert headers[3:6] == ["加速比", "变化", "Mine"]
    assert headers[-1] == "平均值"
    assert pages.texts("zh", ".bp-quote") == ["2.22×"]
    assert "Speedup" not in str(pages["zh"])


def test_the_pdf_has_the_signs(site):
    book = print_book(site, {"index.md": CASES["runs"] + CASES["inline"]})
    assert book.warnings == []
    assert "✓1.25×" in "".join(book.text.split())
    assert "✗(+100.0%)" in "".join(book.text.split())


def test_a_header_sorts_best_first_with_gaps_and_the_summary_last(visit):
    page = visit("suite")
    names = page.locator("tbody th")
    typed = names.all_inner_texts()
    for order in ("gains unsure rounds loses fails", "loses rounds unsure gains fails"):
        page.get_by_role("button", name="Sort: Speedup").press("Enter")
        assert names.all_inner_texts() == [*order.split(), "Geomean"]
    page.get_by_role("button", name="Sort: Speedup").click()
    assert names.all_inner_texts() == typed
    page.get_by_role("button", name="Sort: Before").click()
    assert names.all_inner_texts()[:5] == ["fails", "loses", "unsure", "rounds", "gains"]


def test_on_a_phone_the_names_stay_in_view(visit):
    page = visit("wide", 390)
    page.wait_for_selector(".bp-pinned")
    seen = """cells => cells.map(cell => {
        const {x, y, width, height} = cell.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2)?.textContent.trim();
    })"""
    page.locator(".table-wrapper").evaluate("box => box.scrollLeft = 150")
    assert page.locator(".table-wrapper").evaluate("box => box.scrollLeft") == 150
    assert page.locator("tbody th").evaluate_all(seen) == ["x", "one", "two", "y", "one", "two"]


def test_a_tap_or_a_key_shows_a_mark_s_values(visit):
    page = visit("box", 390, has_touch=True)
    tip, chart = page.locator(".bp-chart-tip:visible"), page.locator("svg.bp-narrow")
    box = chart.locator(".bp-box").nth(1).bounding_box()
    page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    assert tip.inner_text() == "real: median 12 ms, quartiles 7 ms and 17 ms, 40 runs"
    assert 0 <= tip.bounding_box()["x"] <= 390 - tip.bounding_box()["width"]
    chart.press("ArrowDown")
    assert tip.inner_text().startswith("noisy:")
    chart.press("Escape")
    assert tip.count() == 0


def test_hatching_is_for_print_and_forced_colours(visit):
    page = visit("suite")
    display = "path => getComputedStyle(path).display"
    for media, colours, is_shown in (
        ("screen", "none", False),
        ("print", "none", True),
        ("screen", "active", True),
    ):
        page.emulate_media(media=media, forced_colors=colours)
        assert (page.locator(".bp-hatch").first.evaluate(display) != "none") == is_shown
