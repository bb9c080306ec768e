"""Charts in a site: figures, charts from other pages, the browser and the PDF."""

import pytest

from benchpost.benchmarks.charts import svg
from tests.pdf.printed import print_book, toctree
from tests.sites import Pages, Site

ROWS = "| Tool | Time (ms) |\n|-|-|\n| old | 40 ± 2 |\n| new | 10 ± 1 |\n| 新 | 5 |\n"


def block(kind, title, body="", **options):
    lines = "".join(f":{name.strip('_')}: {text}\n" for name, text in options.items())
    return f":::{{{kind}}} {title}\n{lines}\n{body}:::\n\n"


def figure(title, body="", **options):
    return block("benchmark-chart", title, body, **options)


TABLE = block("benchmark", "Times", ROWS, name="times", hardware="One *core*")
CASES = {
    "own": "# Page\n\nSee {numref}`own` and Figure 1: {bench}`own[new]`.\n\n"
    + figure("Its *own* data", ROWS, name="own", chart="column", model="M", notes="A note."),
    "before": "# Before\n\n{bench}`part[new]`\n\n"
    + figure("All", from_="times")
    + figure("Part", from_="times", name="part", filter="Tool = new"),
    "table": "# Table\n\n" + figure("Above its table", from_="times", rule="20") + TABLE,
    "broken": "# Broken\n\n"
    + figure("Own", ROWS, chart="scatter")
    + figure("Borrowed", from_="times", range="0 .. 20")
    + figure("Nowhere", from_="tmes", sort="Time")
    + block("benchmark", "No chart", ROWS, rule="3"),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("figures"), CASES)


def tips(element):
    return [title.text for title in element.select(".bp-wide .bp-bar title")]


def test_a_chart_is_a_numbered_figure_with_its_table_folded_beneath(pages):
    page = pages["own"]
    assert pages.warnings("own") == []
    (caption,) = pages.texts("own", "figure#own figcaption")
    assert caption.startswith("Figure 1 Its own data")
    assert caption.endswith("Model: M")
    links = page.select_one("section > p").select("a")
    assert [link.text for link in links] == ["Figure 1", "Figure 1", "10 ms"]
    assert all(page.select_one(f"figure{link['href']}, figure {link['href']}") for link in links)
    fold = page.select_one("details:not([open])")
    assert len(fold.select("tbody tr")) == 3
    assert "new,10" in pages.build.text(fold.select_one("a.download")["href"])
    assert "A note." in page.text


def test_a_chart_draws_on_a_table_that_is_read_later(pages):
    assert pages.warnings("before") == pages.warnings("table") == []
    everything, part = pages["before"].select(".bp-benchmark")
    assert (
        tips(everything) == tips(pages["table"]) == ["old: 40 ± 2 ms", "new: 10 ± 1 ms", "新: 5 ms"]
    )
    assert tips(part) == ["new: 10 ± 1 ms"]
    assert pages.texts("before", ".bp-quote") == ["10 ms"]
    assert "Hardware: One core" in everything.figcaption.text
    assert everything.select_one(".bp-chart-source a")["href"] == "table.html#times"


def test_a_chart_that_cannot_be_drawn_leaves_its_table_and_one_warning(pages):
    lines = CASES["broken"].split("\n")
    found = {lines[line - 1]: text for line, _, text in pages.warnings("broken")}
    assert len(found) == len(pages.warnings("broken")) == 5
    assert "needs a column" in found[":chart: scatter"]
    assert "would cut off" in found[":range: 0 .. 20"]
    assert 'did you mean "times"' in found[":from: tmes"]
    assert "no effect beside :from:" in found[":sort: Time"]
    assert "no effect without :chart:" in found[":rule: 3"]
    shown = [len(each.select("tbody tr")) for each in pages["broken"].select("figure")]
    assert shown == [3, 3, 0]


def test_a_chart_follows_its_table_from_build_to_build(site):
    site.write({"index.md": toctree("z") + figure("F", from_="times"), "z.md": "# Z\n\n" + TABLE})
    assert site.build().warnings == []
    build = site.write({"z.md": "# Z\n\n" + TABLE.replace("40", "70")}).build()
    assert tips(build.body())[0] == "old: 70 ± 2 ms"
    site.write({"z.md": "# Z\n"})
    for build in (site.build(), site.build()):
        (warning,) = build.warnings
        assert 'there is no benchmark "times"' in warning
        assert not tips(build.body())


def test_a_crash_while_drawing_costs_only_that_chart(site, monkeypatch):
    monkeypatch.setattr(svg, "draw", lambda *_: 1 / 0)
    build = site.write({"index.md": "# Home\n\n" + figure("F", ROWS, chart="bar")}).build()
    (warning,) = build.warnings
    assert warning.startswith("index.md:4: WARNING: cannot draw the chart: ZeroDivisionError")
    assert len(build.body().select("figure tbody tr")) == 3


def test_a_feed_shows_the_picture_alone(pages):
    from benchpost.blog.feeds.content import feed_html

    html = feed_html(str(pages["own"]), "https://example.org/own.html")
    assert "<svg" not in html
    assert 'src="https://example.org/_images/' in html


@pytest.mark.parametrize(
    ("width", "scheme", "layout"), [(375, "dark", "narrow"), (1300, "light", "wide")]
)
def test_a_chart_fills_the_column_in_the_page_s_own_type(pages, browser, width, scheme, layout):
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.goto((pages.build.out / "own.html").as_uri())
    (chart,) = page.locator(".bp-chart > :visible").all()
    assert chart.get_attribute("class") == f"bp-{layout}"
    prose = page.locator("section > p").first
    assert chart.bounding_box()["width"] == pytest.approx(prose.bounding_box()["width"], abs=1)
    style = "(node, names) => names.map(name => getComputedStyle(node)[name])"
    label = chart.locator(".bp-value").first
    font, ink = label.evaluate(style, ["fontFamily", "fill"])
    assert [font, ink] == prose.evaluate(style, ["fontFamily", "color"])
    assert label.bounding_box()["height"] >= 12
    paper = chart.locator(".bp-paper").first.evaluate(style, ["fill"])
    assert paper == page.locator("body").evaluate(style, ["backgroundColor"])
    bar = chart.locator(".bp-bar").first
    bar.hover()
    assert bar.evaluate(style, ["stroke"]) == [ink]


def test_in_the_pdf_a_chart_is_vector_and_stays_with_its_table(tmp_path):
    long = "|N|V|\n|-|-|\n" + "".join(f"|{n}|{n}|\n" for n in range(24))
    files = {
        f"p{count}.md": "# Page\n\n"
        + "A line.\n\n" * count
        + block("benchmark", f"Caption{count}", ROWS, chart="column", rule=f"7 as Rule{count}")
        for count in (14, 20, 26)
    }
    files["long.md"] = "# Long\n\n" + block(
        "benchmark", "Many", long, chart="line", rule="7 as Far"
    )
    files["tall.md"] = "# Tall\n\n" + figure(
        "Strips", long + "".join(f"|r{n}|1|\n" for n in range(40))
    )
    files["index.md"] = toctree(*(name[:-3] for name in files))
    book = print_book(Site(tmp_path).write(files))
    assert book.warnings == []
    for count in (14, 20, 26):
        assert book.page_of(f"Caption{count}") == book.page_of(f"Rule{count}")
    assert book.page_of("Far (7)") == book.page_of("Many") + 1
    assert "Table 1" in book.pages[book.page_of("Far (7)")]
    assert book.text.count("r39") == 1
    assert book.page_of("r39") > book.page_of("Tall")
    assert not any(page.images for page in book.layout)
