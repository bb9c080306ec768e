import pytest
from docutils import nodes

from benchpost.graphics.maths import mathml_of, to_mathml
from tests.sites import Site

ALONE = {
    "extensions": ["myst_parser", "benchpost.graphics"],
    "myst_enable_extensions": ["dollarmath", "amsmath"],
}
PAGE = r"""
# Home

Later: $\eqref{second}$, {eq}`second`, {eq}`first`, $x \overset{\eqref{last}}{=} y$.

$$ \newcommand{\half}{\frac12} \half $$ (first)

\begin{align}
a &= \half \\
b &= c \label{second} \\
  &= d \nonumber
\end{align}

$$ e \tag{A.1} $$

\begin{align*} f &= g \end{align*}

\begin{equation} h \label{last} \end{equation}

Broken $\nope <b>$ here.

Long $a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v+w+x+y+z$ and wide:

$$ a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q+r+s+t+u+v+w+x+y+z $$
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("maths")).configure(**ALONE, html_theme="furo")
    return site, site.write({"index.md": PAGE}).build()


def test_numbers_run_through_blocks_and_rows(built):
    body = built[1].body()
    texts = [node.find(string=True) for node in body.select(".eqno, mtd:last-child > mtext")]
    assert texts == ["(1)", "(2)", "(3)", "(A.1)", "(4)"]


def test_references_show_the_number_and_lead_to_the_equation(built):
    body = built[1].body()
    links = body.p.select("a")
    assert [link.text for link in links] == ["(3)", "(3)", "(1)"]
    assert "(3)" in body.select_one(links[0]["href"]).text
    assert "(1)" in body.select_one(links[2]["href"]).text
    assert "(4)" in body.p.select_one("math").text


def test_a_macro_lasts_for_the_page(built):
    assert built[1].body().select_one("mtable mfrac").text == "12"


def test_a_broken_formula_is_located_and_shown(built):
    [warning] = built[1].warnings
    assert warning.startswith("index.md:19: WARNING: cannot typeset the formula: unknown command")
    assert built[1].body().select_one("code.bp-undrawn").text == r"\nope <b>"


def test_builds_are_repeatable(built):
    site, first = built
    assert site.build().warnings == first.warnings
    assert site.build(into="again").files() == first.files()


def test_maths_needs_no_other_host_and_fits_a_phone(built, browser):
    page = browser.new_page(viewport={"width": 375, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((built[1].out / "index.html").as_uri())
    fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(font => font.status))")
    assert fonts == ["unloaded", "loaded"]  # Of the whole font, and of its common characters.
    assert all(url.startswith("file:") for url in requests)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all()[:2])
    assert top["y"] + top["height"] <= bottom["y"]
    page.close()


def test_a_prime_has_the_form_that_is_made_for_scripts(site, browser):
    build = site.configure(**ALONE).write({"index.md": "# Home\n\n$s'$\n"}).build()
    page = browser.new_page()
    page.goto((build.out / "index.html").as_uri())
    features = page.locator("msup > mo").evaluate("mo => getComputedStyle(mo).fontFeatureSettings")
    assert features == '"ss04"'
    page.close()


def test_a_formula_made_after_reading(built):
    env = built[1].app.env
    assert mathml_of(env, nodes.math("", "x^2")) == to_mathml(env, "x^2", False)
    assert "<msup>" in to_mathml(env, "x^2", False)


@pytest.mark.parametrize(
    "choice",
    [
        {"html_math_renderer": "mathjax"},
        {"extensions": [*ALONE["extensions"], "sphinx.ext.mathjax"]},
    ],
)
def test_the_users_renderer_wins(site, choice):
    site.configure(**ALONE).write({"index.md": "# Home\n\n$\\ce{H2O}$\n"})
    assert len(site.build().warnings) == 1
    build = site.configure(**ALONE | choice).build()
    assert build.warnings == []
    assert build.body().select_one(".math").text == r"\(\ce{H2O}\)"
    assert "mathjax" in build.text("index.html")


def test_changed_macros_and_numbers_reach_unchanged_pages(site):
    def configure(body):
        return site.configure(**ALONE, mathjax3_config={"tex": {"macros": {"v": body}}})

    other = "---\norphan: true\n---\n# Other\n\n{}$$ b $$ (b)\n"
    configure("x").write({"index.md": "# Home\n\n$\\v$ {eq}`b`\n", "other.md": other.format("")})
    assert site.build().body().p.text == "x (1)"
    assert configure("y").build().body().p.text == "y (1)"
    site.write({"other.md": other.format("$$ a $$ (a)\n\n")})
    assert site.build().body().p.text == "y (2)"


FONT = "_static/STIXTwoMath-Regular.ttf"
LATE = """
from docutils import nodes
extensions = ["myst_parser", "benchpost.graphics"]
def setup(app):
    app.connect("doctree-resolved", lambda app, tree, name: tree.append(nodes.math("", "x")))
"""


def test_the_font_is_published_only_while_a_page_has_a_formula(site):
    assert FONT not in site.configure(**ALONE).build().files()
    assert FONT in site.write({"index.md": "# Home\n\n$x$\n"}).build().files()
    assert FONT in site.build().files()
    assert FONT not in site.write({"index.md": "# Home\n"}).build().files()


def test_a_formula_that_an_extension_adds_late_has_the_font(site):
    site.write({"conf.py": LATE})
    assert FONT in site.build().files()
    assert FONT in site.build().files()
