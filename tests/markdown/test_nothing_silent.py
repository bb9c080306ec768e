"""Markup that a browser or another generator shows is shown here too, or a warning names it."""

import pytest

from tests.sites import Site, picture


def build(tmp_path, text, **files):
    pictures = {"a.png": picture(), "b.png": picture(colour="navy")}
    return Site(tmp_path).write({"index.md": f"# Home\n\n{text}\n", **pictures, **files}).build()


def test_a_picture_element_shows_all_that_it_holds(tmp_path):
    html = '<picture>\n<img src="a.png" alt="a">\nversus\n<img src="b.png" alt="b">\n</picture>'
    body = build(tmp_path, html).body()
    assert [image["alt"] for image in body.select("img")] == ["a", "b"]
    assert "versus" in body.text


def test_a_fragment_limits_a_picture_to_one_scheme(tmp_path):
    body = build(tmp_path, "![a](a.png#only-dark)\n![b](b.png#only-light)").body()
    assert [body.select_one(f"img.only-{one}")["alt"] for one in ("dark", "light")] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The gap is $a + b\n- c$ here.", 1),
        ("The gap is $a\n+ c$ here.", 1),
        ("So $a\n> c$ holds.", 1),
        ("It costs $5\n- or $6 with tax", 0),
        ("- from $5\n- in US$ or euros", 0),
        ("We know $a$\n- and $b$", 0),
    ],
)
def test_a_formula_that_a_list_cuts_in_two_warns(tmp_path, text, count):
    warnings = build(tmp_path, text).warnings
    assert [w.startswith("index.md:3:") and "one line" in w for w in warnings] == [True] * count


def test_an_element_that_no_script_defines_warns_once(tmp_path):
    text = "A<side-note>b</side-note>\n\n<side-note>c</side-note>"
    [warning] = build(tmp_path / "a", text).warnings
    assert warning.startswith("index.md:3:")
    assert "<side-note>" in warning
    assert build(tmp_path / "b", f"{text}\n\n<script>define()</script>").warnings == []
    conf = 'extensions = ["benchpost"]\nhtml_js_files = ["https://example.org/a.js"]'
    assert build(tmp_path / "c", text, **{"conf.py": conf}).warnings == []


def test_every_text_command_of_latex_is_typeset(tmp_path):
    names = ("normal", "rm", "sf", "tt", "md", "bf", "up", "it", "sl", "sc")
    built = build(tmp_path, " ".join(rf"$t_\text{name}{{a b}}$" for name in names))
    assert (built.warnings, len(built.body().select("math"))) == ([], len(names))
