"""Previews, copy buttons and text direction in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.blog.helpers import post
from tests.sites import Site, picture

TEXT = """\
A claim.[^注] See Figure 1, Table 1 and [the end](#end).

```python
print(1)
```

![A plot](plot.png)

Figure 1: Time by step.

Table 1: Sizes.

| Model | Size |
|---|---|
| small | 7[^b] |

## End

[^注]: The footnote, with [a link](#end).
[^b]: Billions.
"""
ARABIC = "أولا `f(x);` ثانيا.[^1]\n\n- بند\n\n```python\nprint(1)\n```\n\n[^1]: حاشية."
RST = ":orphan:\n\nCited\n=====\n\nSee [Ref]_.\n\n.. [Ref] The cited work.\n"


@pytest.fixture(scope="module")
def website(tmp_path_factory):
    links = {"footer_icons": [{"name": "Chat", "url": "https://example.com/"}]}
    site = Site(tmp_path_factory.mktemp("reading")).configure(html_theme_options=links)
    files = {
        "blogs/a.md": post("A", TEXT, tags="[x, y]", authors="team"),
        "blogs/b.md": post("مرحبا", ARABIC, lang="ar"),
        "authors.yml": "team: {role: Maintainers, picture: blogs/plot.png, bio: We write.}",
        "blogs/plot.png": picture(size=(600, 300)),
        "cited.rst": RST,
    }
    build = site.write(files).build()
    assert build.warnings == []
    return build.out


@pytest.fixture
def visit(browser, website):
    contexts, errors = [], []

    def visiting(name, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((website / f"{name}.html").as_uri())
        return page

    yield visiting
    for context in contexts:
        context.close()
    assert errors == []


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [rule["id"] for rule in found if rule["impact"] in ("serious", "critical")]


def test_pointing_at_a_mention_previews_what_it_names(visit):
    page = visit("blogs/a")
    preview, text = page.get_by_role("tooltip"), page.locator("section > p").first
    for link, shown in (("[1]", "The footnote"), ("Table 1", "small"), ("Figure 1", "by step")):
        text.locator("a", has_text=link).hover()
        expect(preview).to_contain_text(shown)
        expect(preview).to_be_in_viewport(ratio=1)
        assert preview.locator("[id]").count() == 0
    preview.locator("img").hover()
    assert serious_violations(page) == []
    expect(preview).to_be_visible()
    page.mouse.move(0, 0)
    expect(preview).to_have_count(0)


def test_the_keyboard_opens_and_closes_a_preview(visit):
    page = visit("cited")
    page.keyboard.press("Tab")
    link = page.locator("p a[href='#ref']")
    link.focus()
    expect(link).to_have_accessible_description("[Ref] The cited work.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_other_links_have_no_preview(visit):
    page = visit("blogs/a")
    page.keyboard.press("Tab")
    for link in (page.get_by_text("the end"), page.locator("[role=doc-backlink]").last):
        link.focus()
        assert page.get_by_role("tooltip").count() == 0


def test_a_touch_screen_shows_the_copy_button_and_follows_a_footnote(visit):
    page = visit("blogs/a", has_touch=True, is_mobile=True)
    expect(page.locator("section .copybtn").first).to_have_css("opacity", "1")
    page.locator("[role=doc-noteref]").first.tap()
    expect(page.locator("aside.footnote:target")).to_contain_text("The footnote")
    assert page.get_by_role("tooltip").count() == 0


def test_arabic_runs_from_the_right_and_code_from_the_left_without_javascript(visit):
    page = visit("blogs/b", java_script_enabled=False)
    for selector, direction in (("h1", "rtl"), ("section > p", "rtl"), ("section pre", "ltr")):
        expect(page.locator(selector).first).to_have_css("direction", direction)
    expect(page.locator("p code")).to_have_css("direction", "ltr")


@pytest.mark.parametrize("name", ["blogs/b", "blogs/authors/team"])
def test_a_phone_in_dark_mode_has_no_serious_violation(visit, name):
    page = visit(name, viewport={"width": 375, "height": 700}, color_scheme="dark")
    assert serious_violations(page) == []
