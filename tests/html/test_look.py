"""The design that every site gets, and how a user's own settings replace it."""

import io
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from PIL import ImageColor

from benchpost.html.look.syntax import Dark, Light
from tests.sites import Site, picture

PAGE = """
    # Home

    ![Plain](a.png) ![Both](a.png){.dark-light}

    ```console
    $ make html
    ```

    | A | B |
    |---|---|
    | 1 | 2 |

    ::::{tab-set}
    :::{tab-item} One
    First
    :::
    :::{tab-item} Two
    Second
    :::
    ::::

    ```{toctree}
    guide/deep
    ```
"""
FILES = {"index.md": PAGE, "guide/deep.md": "# Deep\n", "a.png": picture()}
OWN_404 = "---\norphan: true\n---\n# Lost\n\n[Deep](guide/deep.md) ![A](a.png)\n"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("look")).write(FILES).build()


def stylesheets(build):
    links = build.page().select("link[rel=stylesheet]")
    return [urlsplit(link["href"]).path.removeprefix("_static/") for link in links]


def style(page, selector, name):
    return page.locator(selector).first.evaluate("(e, name) => getComputedStyle(e)[name]", name)


@pytest.fixture
def open_home(browser):
    context = browser.new_context()

    def open_page(build, **media):
        page = context.new_page()
        page.emulate_media(**media)
        page.goto((build.out / "index.html").as_uri())
        return page

    yield open_page
    context.close()


def test_a_plain_site_has_the_look(plain):
    assert plain.warnings == []
    assert stylesheets(plain)[-1] == "benchpost-look.css"
    assert "copybutton.css" not in stylesheets(plain)
    assert plain.page("guide/deep").title.text == "Deep - Test"
    assert plain.page().select(".copyright") == []


@pytest.mark.parametrize(("name", "letters"), [("inter", "Aaé±×−μ†→"), ("inter-extended", "łșệ")])
def test_the_font_is_small_and_keeps_its_licence(plain, name, letters):
    data = (plain.out / f"_static/benchpost-{name}.woff").read_bytes()
    font = TTFont(io.BytesIO(data))
    assert len(data) < 75_000
    assert set(map(ord, letters)) <= set(font.getBestCmap())
    assert "Open Font License" in font["name"].getDebugName(13)


def test_a_page_preloads_only_the_letters_that_it_has(site):
    polish = "---\norphan: true\n---\n# Łódź"
    build = site.write({"polish.md": polish}).build()
    assert [len(build.page(name).select("[as=font]")) for name in ("index", "polish")] == [1, 2]


def test_a_rebuild_with_no_change_keeps_every_file(site):
    first = site.build().files()
    assert {"404.html", "_static/benchpost-look.css", "_static/benchpost-inter.woff"} <= set(first)
    assert site.build().files() == first


def test_the_users_settings_win(site, open_home):
    variables = {"color-brand-content": "rgb(1, 2, 3)", "font-stack": "serif"}
    site.write({**FILES, "static/own.css": "h1 { font-size: 11px }"}).configure(
        html_title="Mine",
        copyright="Us",
        pygments_style="default",
        html_static_path=["static"],
        html_css_files=["own.css"],
        html_theme_options={
            "light_css_variables": variables,
            "dark_css_variables": {"color-brand-content": "rgb(4, 5, 6)"},
        },
    )
    build = site.build()
    assert build.page().title.text == "Mine"
    assert "Us" in build.page().select_one(".copyright").text
    assert not (build.out / "_static/benchpost-inter.woff").exists()
    light, dark = (open_home(build, color_scheme=mode) for mode in ("light", "dark"))
    assert style(light, ".toctree-wrapper a", "color") == "rgb(1, 2, 3)"
    assert style(dark, ".toctree-wrapper a", "color") == "rgb(4, 5, 6)"
    assert style(dark, "h1", "fontFamily") == "serif"
    assert style(light, "h1", "fontSize") == "11px"
    assert style(light, ".highlight", "backgroundColor") == "rgb(248, 248, 248)"


def test_another_theme_keeps_its_design(site):
    build = site.configure(html_theme="alabaster", release="2.0").build()
    assert build.warnings == []
    assert "benchpost-look.css" not in stylesheets(build)
    assert "copybutton.css" in stylesheets(build)
    assert build.page("404").title.text == "Page not found — Test 2.0"


def test_pictures_are_backed_with_white_in_dark_mode(plain, open_home):
    page = open_home(plain, color_scheme="dark")
    assert style(page, "img[alt=Plain]", "backgroundColor") == "rgb(255, 255, 255)"
    assert style(page, "img[alt=Both]", "backgroundColor") == "rgba(0, 0, 0, 0)"


def test_paper_gets_dark_text_every_tab_and_no_navigation(plain, open_home):
    page = open_home(plain, color_scheme="dark", media="print")
    assert style(page, "h1", "color") == "rgb(27, 30, 37)"
    assert page.get_by_text("Second").is_visible()
    assert not page.locator(".bp-header").is_visible()
    assert not page.locator(".copybtn").is_visible()


def test_the_keyboard_copies_code_without_its_prompt(plain, open_home):
    page = open_home(plain)
    page.evaluate("addEventListener('copy', event => window.copied = event.target.value)")
    page.locator("pre").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("window.copied") == "make html"


def luminance(colour):
    channels = (value / 255 for value in ImageColor.getrgb(colour))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("colours", [Light, Dark])
def test_every_colour_of_code_is_legible(colours):
    for ink in {f"#{token['color']}" for _, token in colours}:
        for paper in (colours.background_color, colours.highlight_color):
            darker, lighter = sorted(map(luminance, (ink, paper)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, paper)


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
@pytest.mark.parametrize(("own", "title"), [({}, "Page not found"), ({"404.md": OWN_404}, "Lost")])
def test_the_404_page_names_files_from_the_top_of_the_host(site, builder, own, title):
    site.write({**FILES, **own}).configure(html_baseurl="https://example.org/en/stable/")
    site.build(builder)
    build = site.build(builder)  # A second build must not add the prefix again.
    page = BeautifulSoup(build.text("404.html"), "html.parser")
    assert build.warnings == []
    assert page.h1.text.startswith(title)
    assert page.html["data-content_root"] == "/en/stable/"
    urls = [tag[key] for key in ("href", "src", "action") for tag in page.select(f"[{key}]")]
    paths = {urlsplit(url).path for url in urls if not url.startswith(("#", "https://"))}
    assert len(paths) > 10
    for path in paths:
        assert path.startswith("/en/stable/")
        assert (build.out / path.removeprefix("/en/stable/")).exists(), path
    assert "404" not in build.text("sitemap.xml")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("extra/404.html", {"html_extra_path": ["extra"]}),
        ("404.html", {"benchpost_public_files": ["404.html"]}),
    ],
)
def test_a_finished_404_file_replaces_ours_and_back(site, name, settings):
    site.build()
    build = site.write({name: '<a href="x">Mine</a>'}).configure(**settings).build()
    assert build.warnings == []
    assert build.text("404.html") == '<a href="x">Mine</a>'
    assert "Page not found" in site.write({name: None}).configure().build().text("404.html")


def test_a_link_around_a_picture_with_no_text_is_named_after_its_target(site):
    text = "# T\n\n[![](a.png)](https://www.example.com/x) [![](a.png)](a.png) [![A](a.png)](a.png)"
    body = site.write({"index.md": text, "a.png": picture()}).build().body()
    assert [a.get("aria-label") for a in body.select("p a")] == ["example.com", "a.png", None]
