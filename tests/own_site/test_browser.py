"""Benchpost's own site in Chromium, published under a prefix as on Read the Docs."""

import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.sites import ROOT

ADDRESS = "https://example.org/en/stable/"
MISSING = "no/such/page.html"
KINDS = {
    "home": "index.html",
    "features": "features.html",
    "tutorial": "tutorials/zero.html",
    "post": "blogs/core-binding.html",
    "translation": "blogs/fp6.zh.html",
    "blog index": "blogs/index.html",
    "tag": "blogs/tags/training.html",
    "manual": "docs/benchmarks.html",
    "search": "search.html?q=offload",
    "404": MISSING,
}
PHONE, DESKTOP = 375, 1440

# Furo clips the page and scrolls the column, so the page's own width proves nothing.
# A column that does not scroll may reach into its margins, as far as the window's edge.
SIDEWAYS_SCROLL = """() => Math.max(...["html", "body", ".content"].map(selector => {
    const box = document.querySelector(selector);
    const scrolls = getComputedStyle(box).overflowX !== "visible";
    const room = scrolls ? box.clientWidth : innerWidth - box.getBoundingClientRect().left;
    return Math.max(box.scrollWidth - room, 0);
}))"""


@pytest.fixture(scope="module")
def website(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own-site")
    command = [sys.executable, "-m", "sphinx", "-q", "-D", f"html_baseurl={ADDRESS}"]
    subprocess.run([*command, "-d", folder / "doctrees", ROOT, folder / "html"], check=True)
    return folder / "html"


@pytest.fixture
def visit(browser, website):
    """Open a page, and fail on any error or outside request. No request leaves the browser."""

    @contextmanager
    def visiting(path, width=DESKTOP, **options):
        faults = []

        def answer(route):
            url = route.request.url
            file = website / unquote(urlsplit(url.removeprefix(ADDRESS)).path)
            if not url.startswith(ADDRESS):
                faults.append(f"outside request: {url}")
                route.abort()
            elif file.is_file():
                route.fulfill(path=file)
            else:
                route.fulfill(path=website / "404.html", status=404)

        def note(message):
            if message.type == "error" and message.location["url"] != ADDRESS + MISSING:
                faults.append(f"{message.text} ({message.location['url']})")

        with browser.new_context(viewport={"width": width, "height": 800}, **options) as context:
            context.route("**/*", answer)
            page = context.new_page()
            page.on("console", note)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.goto(ADDRESS + path)
            yield page
        assert faults == []

    return visiting


def violations_on(page):
    found = Axe().run(page).response["violations"]
    return [
        (rule["id"], node["html"][:150], node["failureSummary"])
        for rule in found
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_page_is_sound(visit, kind, mode, width):
    with visit(KINDS[kind], width, color_scheme=mode) as page:
        page.wait_for_selector("ul.search li p.context" if kind == "search" else "article h1")
        assert (page.title() == "Page not found - Benchpost") == (kind == "404")
        assert page.evaluate("document.fonts.load('1em \"Benchpost Inter\"').then(f => f.length)")
        assert page.evaluate(SIDEWAYS_SCROLL) == 0
        assert violations_on(page) == []


def test_the_checks_notice_faults(visit):
    faulty = '<p style="width: 900px; color: #eee">Faint</p><img src="https://example.net/a.png">'
    with pytest.raises(AssertionError, match="outside request"), visit(MISSING, PHONE) as page:  # noqa: PT012
        with page.expect_event("requestfailed"):
            page.locator("article").evaluate("(e, html) => e.innerHTML += html", faulty)
        scroll, violations = page.evaluate(SIDEWAYS_SCROLL), violations_on(page)
    assert scroll > 0
    assert {"color-contrast", "image-alt"} <= {rule for rule, *_ in violations}


def test_a_phone_reads_and_navigates_by_keyboard_without_javascript(visit):
    with visit("index.html", PHONE, java_script_enabled=False) as page:
        assert page.locator(".example-result .bp-quote").inner_text() == "2.59×"
        manual = page.locator(".bp-sidebar").get_by_text("Manual", exact=True)
        assert not manual.is_visible()
        page.keyboard.press("Tab")  # The first stop skips to the content.
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        manual.press("Enter")
        page.wait_for_url("**/docs/index.html")
        page.get_by_role("button", name="Menu").press("Space")
        page.locator(".bp-sidebar").get_by_text("Captions", exact=True).press("Enter")
        page.wait_for_url("**/docs/captions.html")


def test_the_404_page_searches_the_site(visit):
    with visit(MISSING) as page:
        page.get_by_label("Words to search for").fill("bubble")
        page.keyboard.press("Enter")
        page.locator("ul.search a[href*=pipeline-parallelism]").first.wait_for()


def test_the_whole_of_a_home_page_card_is_a_link(visit):
    with visit("index.html") as page:
        page.locator(".sd-card", has_text="with tags, feeds").click()
        page.wait_for_url("**/blogs/index.html")
