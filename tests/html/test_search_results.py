"""Benchpost's own search, in a browser."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.html.test_search import ALONE, HOME, OBJECTS, searcher
from tests.pictures.test_website import serious_violations
from tests.sites import Site

FILLER = "Some other words fill this page. " * 20
LONG = f"{FILLER}\n\n" * 12
SETTINGS = f"""# Settings

## Examples

Try `clip_norm`, and then `clip_norm` again. It goes with `drop_rate`.

```
@misc{{quince, title = quince}}
```

A quince is a fruit.

## Reference

{LONG}

***clip_norm***: [float] The largest norm.

{LONG}

| Name | Meaning |
|---|---|
| `drop_rate` | The share to drop |

{LONG}
"""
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
    "accents.md": "# N\n\nRésumé, đường, Straße, e\u0301le\u0301ments, cafe, band&shy;width.",
    "changes.md": "# Changes\n\n## v4.2.7\n\nOld.\n\n## v4.7.2\n\nNew, with 9.1.3 and v8.5.",
    "numbers.md": "# Numbers\n\nEither 4 or 7 or 2.",
    "sample.md": f"# Sample\n\n```\nclip_norm quince {'clip_norm ' * 8}\n```\n",
    "settings.md": SETTINGS,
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
        *((word, ["accents"]) for word in ("résumé", "resume", "duong", "strasse", "café")),
        *((word, ["accents"]) for word in ("éléments", "elements", "bandwidth")),
        *((version, ["changes"]) for version in ("4.7.2", "v4.7.2", "v9.1.3", "8.5", "V8.5")),
        ("clip_norm", ["settings", "sample"]),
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
        ("duong", "", ["đường"]),
        ("4.7.2", "#v4-7-2", []),
    ],
)
def test_a_result_opens_at_the_passage_that_it_quotes(search, query, anchor, marks):
    search(query)
    first = search.page.locator("#search-results li").first
    assert first.locator("a").evaluate("a => a.hash").partition(":~:")[0] == anchor
    assert first.locator("p mark").all_inner_texts()[:2] == marks


@pytest.mark.parametrize(("query", "meaning"), [("clip_norm", "largest"), ("drop_rate", "share")])
def test_the_first_result_is_one_tab_away_and_opens_at_the_definition(search, query, meaning):
    search(query)
    assert search.page.inner_text("#search-results p").startswith(f"… {query}")
    search.page.keyboard.press("Tab")
    search.page.keyboard.press("Enter")
    search.page.wait_for_url("**/settings.html*")
    expect(search.page.get_by_text(meaning)).to_be_in_viewport()


def test_code_is_quoted_only_if_no_prose_has_the_word(search):
    quotes = dict(
        zip(search("quince"), search.page.locator(".context").all_inner_texts(), strict=True)
    )
    prose, code = quotes["settings"], quotes["sample"]
    assert prose.endswith("A quince is a fruit.")
    assert "@misc" not in prose
    assert code.startswith("clip_norm quince")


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
    page.keyboard.press("Tab")
    expect(page.locator("dialog li a").first).to_be_focused()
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
