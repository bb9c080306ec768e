"""Live reload and the list of problems, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.serve.previews import PATIENCE, Preview, post
from tests.sites import Site, picture

LONG = "\n\n".join(f"## Part {number}\n\nSome words." for number in range(60))
WAIT = {"timeout": PATIENCE * 1000}


@pytest.fixture(scope="module")
def preview(tmp_path_factory, browser):
    site = Site(tmp_path_factory.mktemp("browser")).write(
        {
            "blogs/long.md": post("Long", LONG),
            "blogs/图 one.md": post("Picture", "![A box](box.png)"),
            "blogs/box.png": picture(),
        }
    )
    with Preview(site) as preview:
        preview.settled()
        yield preview


@pytest.fixture
def tabs(browser):
    context = browser.new_context()
    context.set_default_timeout(PATIENCE * 1000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert errors == []


def visit(tabs, preview, path):
    page = tabs.new_page()
    page.goto(preview.url + path)
    return page


def resting_place(page):
    """How far down the page is, once the theme's smooth scrolling has ended."""
    return page.evaluate(
        """async () => {
            for (let still = 0; still < 30; ) {
                const last = scrollY;
                await new Promise(requestAnimationFrame);
                still = scrollY === last ? still + 1 : 0;
            }
            return scrollY;
        }"""
    )


def test_an_edit_reloads_only_its_page_and_keeps_the_place(tabs, preview):
    other = visit(tabs, preview, "index.html")
    other.evaluate("window.isUntouched = true")
    page = visit(tabs, preview, "blogs/long.html#part-3")
    assert resting_place(page) > 0
    page.evaluate("scrollTo({top: 2500, behavior: 'instant'})")
    assert resting_place(page) == 2500
    preview.save({"blogs/long.md": post("Long", f"{LONG}\n\nThe new ending.")})
    expect(page.get_by_text("The new ending.")).to_be_attached(**WAIT)
    page.wait_for_load_state()
    assert resting_place(page) == 2500
    expect(other.locator(".bp-activity")).to_have_text("", **WAIT)
    assert other.evaluate("window.isUntouched")


def test_a_changed_picture_reloads_the_page(tabs, preview):
    page = visit(tabs, preview, "blogs/图 one.html")
    preview.save({"blogs/box.png": picture(size=(77, 20))})
    page.wait_for_function("document.querySelector('article img')?.naturalWidth == 77")


def test_a_new_page_appears_with_its_problem_until_that_is_fixed(tabs, preview):
    page = visit(tabs, preview, "blogs/new.html")
    expect(page.locator("h1")).to_have_text("No page here yet")
    preview.save({"blogs/new.md": post("New", "[A link](<\\<b\\>gone.md>)")})
    problem = page.locator("#bp-live li")
    expect(problem).to_contain_text("blogs/new.md:7", **WAIT)
    expect(problem).to_be_visible()
    expect(problem).to_contain_text("gone.md")
    expect(problem.locator("b")).to_have_count(0)
    preview.save({"blogs/new.md": post("New", "Mended.")})
    expect(page.locator("article")).to_contain_text("Mended.", **WAIT)
    expect(problem).to_have_count(0, **WAIT)


def test_nothing_covers_the_panel_and_a_mistake_that_returns_opens_it_again(tabs, preview):
    def save(link):
        preview.save({"blogs/again.md": post("Again", f"{link}\n\n{LONG}")})

    save("[A link](gone.md)")
    page = visit(tabs, preview, "blogs/again.html")
    problem = page.locator("#bp-live li")
    expect(problem).to_be_visible(**WAIT)
    for width in (390, 1366, 1920):
        page.set_viewport_size({"width": width, "height": 800})
        box = problem.bounding_box()
        points = [[box["x"] + box["width"] * share, box["y"] + 9] for share in (0.1, 0.5, 0.9)]
        on_top = "points => points.map(point => document.elementFromPoint(...point).id)"
        assert page.evaluate(on_top, points) == ["bp-live"] * 3
    page.locator("#bp-live summary").click()
    page.reload()
    expect(problem).to_have_count(1, **WAIT)
    expect(problem).to_be_hidden()
    save("Mended.")
    expect(page.get_by_text("Mended.", exact=True)).to_be_visible(**WAIT)
    preview.settled()
    page.wait_for_function("sessionStorage['benchpost-dismissed'] === '[]'")
    save("[A link](gone.md)")
    expect(problem).to_be_visible(**WAIT)
    preview.save({"blogs/again.md": None})


def test_a_broken_conf_py_is_shown_over_the_last_good_page(tabs, preview):
    page = visit(tabs, preview, "")
    preview.save({"conf.py": "project = 'Test'\nraise ValueError('<b>no</b>')\n"})
    expect(page.locator("#bp-live li")).to_have_text(
        "conf.py:2ValueError: <b>no</b>; correct it", **WAIT
    )
    expect(page.locator("#bp-live summary")).to_contain_text("The build failed")
    expect(page.locator("h1")).to_contain_text("Home")
    preview.site.configure(project="Renamed")
    page.wait_for_function("document.title.includes('Renamed')")
    expect(page.locator("#bp-live details")).to_be_hidden(**WAIT)


def test_a_tab_follows_what_becomes_of_its_page(tabs, preview):
    preview.save({"blogs/a.md": post("Moving")})
    page = visit(tabs, preview, "blogs/a.html")
    preview.save({"blogs/a.md": post("Moving", more="draft: [\n")})
    expect(page.locator("h1")).to_have_text("This page is withheld", **WAIT)
    expect(page.locator("main")).to_contain_text("its front matter cannot be read")
    preview.save({"blogs/a.md": None, "blogs/图 b.md": post("Retitled")})
    expect(page.locator("h1")).to_have_text("This page was renamed", **WAIT)
    page.get_by_role("link", name="/blogs/图 b.html").click()
    expect(page.locator("h1")).to_contain_text("Retitled")
    preview.save({"blogs/图 b.md": None})
    expect(page.locator("h1")).to_have_text("This page was deleted", **WAIT)


def test_the_place_and_open_details_survive_saves_and_passing_errors(tabs, preview):
    def fold(summary):
        return f"<details><summary>{summary}</summary>\n\n{LONG[:200]}\n\n</details>\n\n"

    def save(text, shown, more=""):
        preview.save({"blogs/folds.md": post("Folds", text, more=more)})
        expect(page.get_by_text(shown).first).to_be_attached(**WAIT)
        page.wait_for_load_state()

    def place():
        return resting_place(page), page.locator("article [open] summary").all_inner_texts()

    preview.save({"blogs/folds.md": post("Folds", fold("One") + fold("Two") + LONG)})
    page = visit(tabs, preview, "blogs/folds.html")
    page.get_by_text("Two", exact=True).click()
    page.evaluate("scrollTo({top: 2500, behavior: 'instant'})")
    save(fold("Added") + fold("One") + fold("Two") + LONG, "Added")
    assert place() == (2500, ["Two"])
    save("Cut short.", "Cut short.")
    save("Unreadable.", "This page is withheld", more="draft: [\n")
    save(fold("Mended") + fold("One") + fold("Two") + LONG, "Mended")
    assert place() == (2500, ["Two"])
    save(fold("Mended") + fold("One") + fold("Retitled") + LONG, "Retitled")
    assert place() == (2500, ["Retitled"])
