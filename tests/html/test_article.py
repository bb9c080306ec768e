"""A post as a reader sees it: its standfirst, its margins and its drawers."""

import re

import pytest

from tests.blog.helpers import post, texts
from tests.sites import Site, picture

WIDE_TABLE = "|" + "a_long_heading|" * 7 + "\n" + "|---" * 7 + "|\n" + "|1" * 7 + "|"
TEXT = f"""\
The opening sentence.[^a] And a second.[^b]

## One

{WIDE_TABLE}

| Narrow |
|---|
| 1 |

![Wide](big.png){{.wide}}

![Plain](big.png)

```python
print("{"long " * 40}")
```

## Two

[^a]: The first note, which takes several lines in a margin as narrow as this one is.
[^b]: The second.
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    files = {
        "index.md": "# Home\n\n```{toctree}\nguide\n```\n",
        "guide.md": "# Guide\n",
        "blogs/a.md": post("A", TEXT, summary="In *short*, [see](../guide.md)."),
        "blogs/a.zh.md": post("甲", "## 一\n\n```\n码\n```\n\n## 二"),
        "blogs/same.md": post("Same", "It opens so. And goes on.", summary="It opens so."),
        "blogs/big.png": picture(size=(1600, 400)),
    }
    site = Site(tmp_path_factory.mktemp("article")).configure(project="项目", copyright="我们")
    result = site.write(files).build()
    assert result.warnings == []
    return result


@pytest.fixture
def visit(browser, build):
    contexts = []

    def open_post(width, name="a", **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.goto((build.out / f"blogs/{name}.html").as_uri())
        return page

    yield open_post
    for context in contexts:
        context.close()


def edges(page, selector, number=0):
    box = page.locator(selector).nth(number).bounding_box()
    return round(box["x"]), round(box["x"] + box["width"])


def test_a_written_summary_is_the_standfirst_unless_the_text_repeats_it(build):
    assert texts(build.body("blogs/a"), ".bp-standfirst") == ["In short, see."]
    assert build.body("blogs/a").select_one(".bp-standfirst a")["href"] == "../guide.html"
    assert not build.body("blogs/same").select(".bp-standfirst")
    assert not build.body("blogs/a.zh").select(".bp-standfirst")


@pytest.mark.parametrize("width", [1220, 1280, 1920])
def test_the_margins_hold_the_contents_the_notes_and_what_is_wide(visit, width):
    page = visit(width)
    left, right = edges(page, "article")
    assert 0 <= edges(page, ".bp-contents")[0] < edges(page, ".bp-contents")[1] <= left
    assert right < edges(page, ".bp-sidenote")[0] < edges(page, ".bp-sidenote")[1] < width
    first, second = (note.bounding_box() for note in page.locator(".bp-sidenote").all())
    assert first["y"] + first["height"] <= second["y"]
    assert right < edges(page, ".table-wrapper")[1] < width
    assert right < edges(page, "img[alt=Wide]")[1] < width
    assert edges(page, ".table-wrapper", 1) == edges(page, "img[alt=Plain]") == (left, right)


def test_a_phone_and_paper_have_each_note_once(visit):
    phone, paper = visit(390), visit(1280)
    paper.emulate_media(media="print")
    for page in (phone, paper):
        assert page.get_by_text("The second.").locator("visible=true").count() == 1
    assert not paper.locator(".bp-header, .bp-contents").locator("visible=true").count()


def test_the_copy_button_covers_no_code(visit):
    page = visit(390, has_touch=True, is_mobile=True)
    assert edges(page, ".highlight-python pre")[1] <= edges(page, ".highlight-python .copybtn")[0]


@pytest.mark.parametrize("drawer", ["contents", "sidebar"])
def test_a_drawer_takes_the_focus_and_escape_gives_it_back(visit, drawer):
    page = visit(390)
    page.locator(f".bp-open-{drawer}").press("Enter")
    page.wait_for_selector(f".bp-{drawer} a:focus")
    page.keyboard.press("Escape")
    page.wait_for_selector(f".bp-open-{drawer}:focus")
    assert not page.locator(f".bp-{drawer}").is_visible()


def test_a_link_in_the_contents_closes_the_drawer(visit):
    page = visit(390)
    page.locator(".bp-open-contents").click()
    page.locator(".bp-contents").get_by_text("Two").click()
    assert page.url.endswith("#two")
    assert not page.locator(".bp-contents").is_visible()


@pytest.mark.parametrize("width", [390, 1280])
def test_a_chinese_page_has_no_english_label(visit, width):
    page = visit(width, "a.zh")
    page.locator(".copybtn").first.click(force=True)
    names = re.findall(r'- \w+ "([^"]*)"|text: (.*)', page.locator("body").aria_snapshot())
    words = set(re.findall(r"[A-Za-z]{3,}", str(names)))
    assert words <= {"English", "Sphinx", "Furo", "Guide", "Same"}
    assert page.locator(".copybtn").first.get_attribute("data-tooltip") == "已复制"
