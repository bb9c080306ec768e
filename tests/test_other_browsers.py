"""What a reader sees of formulas, charts, search and the dialog in Firefox and in WebKit."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import ImageChops

from tests import webdrivers
from tests.sites import Site, picture
from tests.webdrivers import ENTER, ESCAPE, RIGHT, TAB, wait_for

pytestmark = pytest.mark.browser

CHART = "svg[role=img]"
MAGENTA = (255, 0, 255)
FILLER = "Some other words fill this page.\n\n" * 60
FILES = {
    "index.md": "# Home\n\n```{toctree}\n:glob:\n\n*\n```\n",
    "formula.md": "# Formula\n\n$$\n\\frac{a}{b} + \\sqrt{\\frac{x}{y}}\n$$\n",
    "chart.md": """
        # Chart

        :::{benchmark} Time
        :better: lower
        :chart: bar

        | Engine | Time (s) |
        |---|---|
        | Quick | 10 |
        | Slow | 40 |
        :::
        """,
    "picture.md": "# Picture\n\n![A plot](a.png)\n",
    "a.png": picture(size=(400, 100), colour=MAGENTA),
    "options.md": f"# Options\n\n{FILLER}**clip_norm**: The résumé of a step.\n\n{FILLER}",
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    build = Site(tmp_path_factory.mktemp("site")).write(FILES).build()
    assert build.warnings == []
    handler = partial(QuietHandler, directory=build.out)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module", params=[webdrivers.firefox, webdrivers.webkit])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as window:
        yield window


def boxes(window, selector):
    """The left, top, right and bottom in the window of each element that is displayed."""
    rectangles = f"[...document.querySelectorAll('{selector}')].map(e => e.getBoundingClientRect())"
    return window.evaluate(
        f"{rectangles}.filter(r => r.width).map(r => [r.left, r.top, r.right, r.bottom])"
    )


def ink(window, box):
    """The share of a box's pixels that are not the colour of the page."""
    part = window.screenshot().crop(box).convert("L")
    return sum(part.histogram()[:200]) / (part.width * part.height)


def bring_into_view(window, selector):
    window.wait("document.fonts.status === 'loaded'")
    options = "{block: 'center', behavior: 'instant'}"
    window.evaluate(f"document.querySelector('{selector}').scrollIntoView({options})")


def magenta_width(window):
    red, green, blue = window.screenshot().split()
    mask = ImageChops.subtract(ImageChops.darker(red, blue), green).point(lambda value: value > 250)
    left, _, right, _ = mask.getbbox() or (0, 0, 0, 0)
    return right - left


def test_a_formula_is_stacked_and_drawn(window, address):
    window.visit(f"{address}/formula.html")
    bring_into_view(window, "math")
    a, b, x, y = boxes(window, "mfrac > *")
    (root,) = boxes(window, "msqrt")
    assert a[3] <= b[1]
    assert root[1] < x[1] < y[1] < root[3]
    sign = (root[0], (root[1] + root[3]) / 2, x[0], root[3])  # Its lower half, if it has stretched.
    wait_for(lambda: all(ink(window, box) > 0.02 for box in (a, b, sign)), "the formula's ink")


def test_a_charts_bars_are_to_scale_and_its_labels_fit(window, address):
    window.visit(f"{address}/chart.html")
    bring_into_view(window, f":has(> {CHART})")
    (chart,) = boxes(window, CHART)
    quick, slow = boxes(window, f"{CHART} rect[data-tip]")
    assert (slow[2] - slow[0]) / (quick[2] - quick[0]) == pytest.approx(4, rel=0.05)
    labels = boxes(window, f"{CHART} text")
    assert len(labels) >= 4
    assert all(chart[0] - 1 <= box[0] and box[2] <= chart[2] + 1 for box in labels)
    wait_for(lambda: ink(window, slow) > 0.8 and ink(window, labels[0]), "the chart's ink")


def test_search_leads_to_a_definition_by_keyboard(window, address):
    window.visit(f"{address}/index.html")
    window.press("/")
    window.wait("document.activeElement.matches('dialog input')")
    window.press("clip_norm resume")
    window.wait("document.querySelector('dialog [data-query$=resume] li') !== null")
    window.press(TAB)
    window.wait(is_seen("document.activeElement.closest('li')"))
    window.press(ENTER)
    window.wait("location.pathname === '/options.html'")
    window.wait(is_seen("[...document.querySelectorAll('p')].find(p => /clip_/.test(p.innerText))"))


def is_seen(element):
    """A script that says whether an element's middle is in the window, with nothing over it."""
    return f"""(element => {{
        const {{x, y, width, height}} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }})({element})"""


def test_a_picture_fills_the_window_zooms_pans_and_closes(window, address):
    def enlarge():
        window.evaluate("document.querySelector('a.bp-enlarge').focus()")
        window.press(ENTER)
        wait_for(lambda: magenta_width(window) >= full - 20, "the picture to fill the window")

    def expect_the_page():
        window.wait("!document.querySelector('dialog')")
        wait_for(lambda: abs(magenta_width(window) - own) <= 2, "the page")

    window.visit(f"{address}/picture.html")
    full, own = window.evaluate("innerWidth"), wait_for(lambda: magenta_width(window), "a picture")
    assert own < full - 100
    enlarge()
    window.press("=")
    wait_for(lambda: boxes(window, "dialog img")[0][0] < -full / 3, "the zoom")
    ((left, *_),) = boxes(window, "dialog img")
    window.press(RIGHT)
    wait_for(lambda: boxes(window, "dialog img")[0][0] < left - 50, "the pan")
    window.press(ESCAPE)
    expect_the_page()
    enlarge()
    window.evaluate("history.back()")
    expect_the_page()
