"""The picture that a shared link shows."""

import io
import zlib
from dataclasses import replace

import pytest
from PIL import Image

from benchpost.html.share.card import draw
from benchpost.html.share.model import Card
from tests.blog.helpers import post
from tests.sites import Site, picture

SITE = "https://example.org/"
BRAND, TEAL, WHITE = (128, 0, 0), (0, 128, 128), (255, 255, 255)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="210">{}</svg>'
CHART = ":::{benchmark} T\n:chart: bar\n\n| A | Time (ms) |\n|---|---|\n| x | 3 |\n| y | 1 |\n:::"
FILES = {
    "large.png": picture(size=(600, 400)),
    "strip.png": picture(size=(800, 100)),
    "tiny.png": picture(),
    "new.avif": picture("AVIF", size=(600, 400)),
    "drawn.svg": SVG.format('<rect width="400" height="210" fill="teal"/>'),
    "html.svg": SVG.format("<foreignObject/>"),
}
TEXTS = {
    **{name.replace(".", "-"): f"![A picture](/{name})" for name in FILES},
    "plain": "Text.",
    "chart": CHART,
    "malformed": '<img src="https://[host/a.png" alt="A picture">',
    "remote": "![A picture](https://example.com/a.png?x=.svg)",
    "remote-svg": "![A picture](https://example.com/a.SVG?raw=true#top)",
}
CARD = Card("A title", "Site", "Someone", "example.org", "#000080")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    options = {"light_css_variables": {"color-brand-primary": "maroon"}}
    site = Site(tmp_path_factory.mktemp("share"))
    site.configure(html_baseurl=SITE, html_theme_options=options)
    posts = {f"blogs/{name}.md": post(name, text) for name, text in TEXTS.items()}
    result = site.write(FILES | posts).build()
    assert result.warnings == []
    return result


def address(build, name):
    return build.page(name).select_one("[property='og:image']")["content"]


def shared(build, name):
    image = Image.open(build.out / address(build, name).removeprefix(SITE))
    assert (image.format, image.size) == ("PNG", (1200, 630))
    return image.convert("RGB")


def test_a_picture_that_will_do_is_shared_as_it_is(build):
    assert address(build, "blogs/large-png") == f"{SITE}_images/large.png"
    assert build.page("blogs/large-png").select_one("[property$=':width']")["content"] == "600"
    assert address(build, "blogs/remote") == "https://example.com/a.png?x=.svg"


@pytest.mark.parametrize("name", ["strip-png", "new-avif", "drawn-svg"])
def test_one_that_would_be_refused_is_put_on_a_png(build, name):
    image = shared(build, f"blogs/{name}")
    assert image.getpixel((0, 0)) == WHITE
    assert image.getpixel((600, 315)) == pytest.approx(TEAL, abs=4)


def test_a_chart_is_shared_as_a_png(build):
    colours = [colour for _, colour in shared(build, "blogs/chart").getcolors(100_000)]
    assert WHITE in colours
    assert any(max(colour) - min(colour) > 100 for colour in colours)
    assert BRAND not in colours


@pytest.mark.parametrize(
    "name", ["plain", "tiny-png", "html-svg", "remote-svg", "malformed", "index", "archive/2024"]
)
def test_any_other_page_has_a_card_in_the_sites_colour(build, name):
    (_, commonest), (_, ink), *_ = sorted(shared(build, f"blogs/{name}").getcolors(), reverse=True)
    assert (commonest, ink) == (BRAND, WHITE)


def test_cards_follow_their_pages_and_drafts_have_none(site):
    site.configure(html_baseurl=SITE, benchpost_preview=True)
    first = site.write({"blogs/a.md": post("Old"), "blogs/b.md": post("B", draft="true")}).build()
    old = address(first, "blogs/a")
    assert address(first, "blogs/b") == address(first, "blogs/index")
    home = first.out / address(first, "index").removeprefix(SITE)
    written = home.stat().st_mtime_ns
    second = site.write({"blogs/a.md": post("New")}).build()
    assert address(second, "blogs/a") != old
    assert home.stat().st_mtime_ns == written
    assert second.files() == site.build(into="clean").files()
    assert len(list(second.out.glob("_share/*"))) == 3


@pytest.mark.parametrize("title", ["", "word " * 200, "x" * 500, "深" * 200, "Ünïcode √dₖ", "\t"])
def test_any_title_stays_inside_the_card(title):
    image = Image.open(io.BytesIO(draw(replace(CARD, title=title))))
    left, top, right, bottom = image.getbbox()
    assert min(left, top, 1200 - right, 630 - bottom) >= 10


def test_a_card_has_a_sound_checksum_and_smooth_letters():
    data = draw(CARD)
    rows = zlib.decompress(data[data.index(b"IDAT") + 4 : data.index(b"IEND") - 8])
    assert len(rows) == 630 * (1 + 1200 // 2)
    assert len(Image.open(io.BytesIO(data)).getcolors()) == 16


def test_what_no_font_has_is_not_drawn_as_boxes():
    assert draw(replace(CARD, title="A title 🚀")) == draw(CARD)
    assert draw(replace(CARD, title="مرحبا")) == draw(replace(CARD, title="Site"))


@pytest.mark.parametrize(("colour", "ink"), [("#ffe066", (0, 0, 0)), ("var(--x)", WHITE)])
def test_the_text_stands_out_from_any_colour(colour, ink):
    palette = Image.open(io.BytesIO(draw(replace(CARD, colour=colour)))).getpalette()
    assert tuple(palette[-3:]) == ink
