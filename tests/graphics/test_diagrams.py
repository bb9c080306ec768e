import io
import os
import shutil

import pytest
from docutils import nodes
from PIL import Image

from benchpost.graphics import mermaid
from tests.sites import Site

ALONE = {"extensions": ["myst_parser", "benchpost.graphics"]}
FLOW = "flowchart LR\nLoad --> Train\n"
BROKEN = "flowchart LR\nA --> B\nB --> -->\nC --> D\n"


def directive(body, *options, argument=""):
    head = "".join(f"{option}\n" for option in options) + "\n" * bool(options)
    return f"```{{mermaid}} {argument}\n{head}{body}```\n\n"


def page(*blocks):
    return "# Home\n\n" + "".join(blocks)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("diagrams")).configure(**ALONE, html_theme="furo")
    text = page(
        directive(FLOW),
        directive(FLOW, ":caption: The *steps*", ":name: steps", ":alt: Two <steps>"),
        directive("", ':title: "T: one"', ":align: left", argument="my flow.mmd"),
        directive(FLOW + "style Load fill:#fdd\n"),
        "See {ref}`steps`.\n",
    )
    file = b"\xef\xbb\xbf---\r\nconfig:\r\n  look: classic\r\n---\r\ngraph TD\r\nFrom --> File\r\n"
    return site.write({"index.md": text, "my flow.mmd": file}).build()


def test_diagrams_are_standard_nodes(build):
    assert build.warnings == []
    _, plain, figure, *_ = build.doctree().next_node(nodes.section).children
    assert [node.tagname for node in (plain, *plain)] == ["paragraph", "image", "image"]
    assert [node.tagname for node in (figure, *figure)] == ["figure", "image", "image", "caption"]
    assert build.body().select_one("#steps figcaption em").text == "steps"
    assert build.body().select_one("#steps img")["alt"] == "Two <steps>"


def test_a_file_with_a_title(build):
    image = build.body().select_one(".bp-align-left img")
    assert set(image["alt"].removeprefix("Diagram: ").split(", ")) == {"From", "File", "T: one"}
    assert "T: one" in build.text(image["src"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_flowchart_is_legible_with_no_network(build, browser, scheme):
    view = browser.new_page(color_scheme=scheme, offline=True)
    requests = []
    view.on("request", lambda request: requests.append(request.url))
    view.goto((build.out / "index.html").as_uri())
    shown = view.locator("img.bp-drawing:visible").all()
    assert len(shown) == 4
    for image, is_on_dark in ((shown[0], scheme == "dark"), (shown[3], False)):
        grey = Image.open(io.BytesIO(image.screenshot())).convert("L")
        # The middle of the first box, which holds its label and no outline.
        label = grey.crop((20, grey.height // 2 - 10, 90, grey.height // 2 + 10))
        darkest, lightest = label.getextrema()
        assert lightest - darkest > 140
        assert (label.getpixel((0, 0)) < 128) == is_on_dark
    view.goto((build.out / "search.html").as_uri())
    assert all(url.startswith("file:") for url in requests)
    view.close()


def test_errors_are_located_and_the_source_is_shown(site):
    text = page(
        directive(BROKEN),  # Lines 3 to 9.
        directive(BROKEN, ":caption: Kept"),  # Lines 10 to 18.
        directive("", argument="broken.mmd"),
        directive("", argument="missing.mmd"),
        directive("", argument="latin.mmd"),
        directive(FLOW, ":config: '{'"),
        directive(""),
    )
    rst = ":orphan:\n\n.. mermaid::\n   :alt: x\n\n" + BROKEN.replace("\n", "\n   ").join(
        ["   ", ""]
    )
    files = {"broken.mmd": BROKEN, "latin.mmd": b"graph LR\nA[caf\xe9]\n", "old.rst": rst}
    build = site.configure(**ALONE).write({"index.md": text, **files}).build()
    assert [warning.partition(": ")[0] for warning in build.warnings] == [
        *("index.md:6", "index.md:15", "broken.mmd:3", "index.md:22", "latin.mmd:2"),
        *("index.md:28", "index.md:35", "old.rst:8"),
    ]
    assert [block.text for block in build.body().select(".bp-undrawn pre")][:3] == [BROKEN] * 3
    assert "Kept" in build.body().figcaption.text


def test_an_edit_draws_only_what_changed_and_leaves_nothing_behind(site, monkeypatch):
    text = page(directive(FLOW), directive("", argument="a.mmd"))
    site.configure(**ALONE).write({"index.md": text, "a.mmd": "graph LR\nOld\n"}).build()
    drawn, draw = [], mermaid.draw
    monkeypatch.setattr(mermaid, "draw", lambda source: drawn.append(source) or draw(source))
    edited = site.write({"a.mmd": "graph LR\nNew\n"}).build()
    assert ["New" in source for source in drawn] == [True, True]
    clean = site.build(into="clean").files()
    assert edited.files() == clean
    shutil.rmtree(edited.app.doctreedir / "benchpost" / "graphics")
    assert site.build().warnings == []
    assert edited.files() == clean


def test_parallel_readers_share_the_cache(site):
    pages = {f"p{n}.md": "---\norphan: true\n---\n" + page(directive(FLOW)) for n in range(7)}
    site.configure(**ALONE).write(pages)
    parallel = site.build(jobs=2)
    assert parallel.warnings == []
    assert parallel.files() == site.build(into="serial").files()


def test_a_type_that_the_dark_theme_hides_is_drawn_once_on_a_card(site):
    text = page(directive('%% Shares\npie\n"a": 1\n"b": 2\n'), directive(f"{FLOW}pie\n"))
    build = site.configure(**ALONE).write({"index.md": text}).build()
    pie, dark_pie, flow, dark_flow = (image["src"] for image in build.body().select("img"))
    assert pie == dark_pie
    assert "fill:#ffffff;stroke:none" in build.text(pie)
    assert flow != dark_flow


def test_the_cache_forgets_old_drawings_that_no_page_shows(site):
    site.configure(**ALONE).write({"index.md": page(directive(f"{FLOW}Earlier\n"))}).build()
    folder = site.root / "build/doctrees/benchpost/graphics"
    earlier = set(folder.iterdir())
    first = site.write({"index.md": page(directive(FLOW))}).build()
    assert earlier < set(folder.iterdir())
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))
    assert site.build().files() == first.files()
    shown = {path.name for path in (first.out / "_images").iterdir()}
    assert {path.name for path in folder.iterdir()} == shown


def test_browser_side_mode(site):
    text = page(directive(FLOW, ":name: flow"), directive(BROKEN, ":caption: Odd"))
    assert len(site.configure(**ALONE).write({"index.md": text}).build().warnings) == 1
    build = site.configure(**ALONE, mermaid_output_format="raw").build()
    assert build.warnings == []
    assert build.body().select_one("pre.mermaid#flow").text.strip() == FLOW.strip()
    assert build.body().select_one("figure pre.mermaid").text.strip() == BROKEN.strip()
    assert not build.body().select("img")
    assert "mermaid.esm" in build.text("index.html")
    # Other outputs have no browser, so they keep the drawings and the warning.
    printed = site.build("text")
    assert printed.text("index.txt").count("[image: Diagram: Load, Train]") == 1
    assert [warning.partition(": ")[0] for warning in printed.warnings] == ["index.md:15"]


def test_a_theme_with_no_dark_mode_shows_one_image(site, browser):
    build = site.configure(**ALONE).write({"index.md": page(directive(FLOW))}).build()
    view = browser.new_page(color_scheme="dark")
    view.goto((build.out / "index.html").as_uri())
    assert view.locator("img.bp-drawing:visible").get_attribute("class").endswith("only-light")
    view.close()


def test_class_trees(site):
    text = page("```{autoclasstree} json.JSONDecodeError\n```\n\n```{autoclasstree} no.Such\n```\n")
    build = site.configure(**ALONE).write({"index.md": text}).build()
    assert "ValueError" in build.body().img["alt"]
    assert [warning.partition(": ")[0] for warning in build.warnings] == ["index.md:6"]


def test_what_a_drawing_cannot_show_is_not_lost_in_silence(site):
    text = page(
        directive('graph LR\nA["cost $$x^2$$"]\n'),
        directive('graph LR\n%% $$not this$$\nA@{ img: "a.png", label: "Logo" }\n'),
    )
    build = site.configure(**ALONE).write({"index.md": text}).build()
    assert [warning.partition(" in a diagram")[0] for warning in build.warnings] == [
        "index.md:5: WARNING: maths",
        "index.md:11: WARNING: a picture",
    ]
    assert "cost $x^2$" in build.text(build.body().img["src"])
