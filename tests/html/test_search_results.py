"""Benchpost's own search, in a browser."""

import shutil

import pytest

from tests.html.test_search import ALONE, HOME, OBJECTS, searcher
from tests.pictures.test_website import serious_violations
from tests.sites import Site

FILLER = "Some other words fill this page. " * 20
PAGES = {
    "index.md": HOME,
    "objects.md": OBJECTS,
    "a-once.md": f"# First\n\nA kiwi. {FILLER}",
    "b-often.md": f"# Second\n\n{'A kiwi. ' * 9}{FILLER}",
    "c-heading.md": f"# Third\n\n{FILLER}\n\n## Kiwi\n\nGreen `<img src=x>` inside.\n",
    "d-title.md": f"# Kiwi\n\n{FILLER}",
    "e-apart.md": f"# Fifth\n\nRate. {FILLER * 2} Learning. ZeRO and 3, train a batch of a size.",
    "f-phrase.md": f"# Sixth\n\n{FILLER}\n\n## Late\n\n{FILLER}\n\nThe learning rate. ZeRO-3.",
    "g names.md": "# Seventh\n\nZeRO++ sets `train_batch_size` for the optimization constructor.",
    "h-english.md": "# Pipeline\n",
    "i-german.md": "---\nlang: de\n---\n# Pipeline\n",
    **{f"many{n}.md": "# Plum\n" for n in range(14)},
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("results")).configure(**ALONE).write(PAGES).build()


@pytest.fixture(scope="module")
def search(build, browser):
    return searcher(browser, build)


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("kiwi", ["d-title", "c-heading", "b-often", "a-once"]),
        ("learning rate", ["f-phrase", "e-apart"]),
        ("ZeRO-3", ["f-phrase", "e-apart"]),
        ("zero3", ["f-phrase"]),
        ("ZeRO++", ["g%20names"]),
        ("train_batch_size", ["g%20names"]),
        ("train_bat", ["g%20names"]),
        ("optimiza", ["g%20names"]),
        ("constructor", ["g%20names"]),
        ("pipe", ["h-english", "i-german"]),
        ("pipline", ["h-english", "i-german"]),
        ("pipelien", ["h-english", "i-german"]),
        ("how do I lower the learning rate?", ["f-phrase", "e-apart"]),
        ("lower learning rate", []),
        ("unlisted", []),
        ("<b> (* \\", []),
    ],
)
def test_queries(search, query, pages):
    assert search(query) == pages


@pytest.mark.parametrize(
    ("query", "anchor", "marks"),
    [
        ("learning rate", "#late", ["learning", "rate"]),
        ("pkg.run", "#pkg.run", ["pkg", "run"]),
        ("warm-up", "#index-0", []),
    ],
)
def test_a_result_opens_at_the_passage_that_it_quotes(search, query, anchor, marks):
    search(query)
    first = search.page.locator("#search-results li").first
    assert first.locator("a").evaluate("a => a.hash") == anchor
    assert first.locator("p mark").all_inner_texts()[:2] == marks


def test_a_pages_text_stays_text(search):
    search("green")
    assert search.page.inner_text("#search-results p") == "Green <img src=x> inside."


def test_more_results_come_on_request(search):
    assert len(search("plum")) == 12
    search.page.get_by_role("button", name="More").click()
    search.page.locator("#search-results li").nth(13).wait_for()
    assert not search.page.get_by_role("button", name="More").is_visible()


def test_the_readers_language_comes_first(build, browser):
    assert searcher(browser, build, locale="de-AT")("pipeline") == ["i-german", "h-english"]


def test_searching_from_any_page_by_keyboard(build, browser):
    page = browser.new_page(offline=True)
    page.goto((build.out / "a-once.html").as_uri())
    page.keyboard.type("/kiw")
    page.wait_for_selector("dialog [data-query=kiw]")
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    assert not page.locator("dialog").is_visible()
    for key in ("/", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url("**/c-heading.html#kiwi")
    page.close()


def test_searching_on_a_phone(build, browser):
    page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
    page.goto((build.out / "i-german.html").as_uri())
    page.locator(".bp-search-button").tap()
    page.wait_for_selector("dialog input:focus")
    page.keyboard.type("pipeline zzz")
    page.get_by_text("Keine Seite enthält").wait_for()
    assert page.locator("dialog").evaluate("d => d.scrollWidth") == 360
    page.close()


def test_an_open_page_notices_a_new_version_of_the_site(site, browser):
    many = " ".join(f"word{n}x" for n in range(4000))  # Enough for several shards.
    old = (
        site.configure(**ALONE).write({"m.md": f"# Mango\n\n{many}\n", "z.md": "# Kiwi\n"}).build()
    )
    search = searcher(browser, old)
    assert search("") == []
    shutil.rmtree(old.out)
    site.write({"a.md": "# Apple\n"}).build()
    search.page.fill(".bp-search input", "kiwi")
    assert search.page.inner_text("#search-results a") == "Kiwi"
