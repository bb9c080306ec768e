"""What the converters write wrongly is mended, and a browser draws it so."""

import re

import pytest

from benchpost.graphics import mermaid
from benchpost.graphics.maths.font import needs_whole_font

FORMULAS = r"""
# Marks

$$\overline{x+x+x+x+y} \underline{\text{throughput}} \overrightarrow{ABCD} \widetilde{wxyz}$$

$$\begin{array}{|l|r|} \hline a & 8 \\ \hline b & 64 \\ \hline \end{array} \tilde{x} \bar{x}$$
"""


def test_a_wide_mark_spans_its_argument_and_an_array_is_closed(site, browser):
    build = site.write({"index.md": FORMULAS}).build()
    table = build.body().select_one("mtable")
    assert len(table.select("mtr")) == 2
    assert "border-bottom" in table["style"]
    page = browser.new_page()
    page.goto((build.out / "index.html").as_uri())
    widths = page.locator("[data-bp-mark]").evaluate_all(
        "all => all.map(one => [...one.children].map(it => it.getBoundingClientRect().width))"
    )
    page.close()
    assert len(widths) == 4
    for argument, mark in widths:
        assert mark == pytest.approx(argument, abs=3)


def test_a_formula_with_a_rare_sign_takes_the_whole_font():
    assert needs_whole_font("<math><mo>∬</mo></math>")
    assert not needs_whole_font("<math><mo>∑</mo><mi>α</mi></math>")


def test_radar_labels_are_inside_the_drawing():
    svg = mermaid.draw('radar-beta\naxis a["A"], b["A very long label"], c, d\ncurve x{1, 2, 3, 4}')
    left, _, width, _ = map(float, re.search(r'viewBox="([^"]*)"', svg)[1].split())
    start = 350 + float(re.search(r'x="([\d.]+)"[^>]*>A very', svg)[1])
    assert left + width > start + 17 * 7


def test_a_milestone_is_turned_by_an_attribute():
    svg = mermaid.draw("gantt\nA :2026-01-01, 9d\nB :milestone, 2026-01-10, 0d")
    assert len(re.findall(r'<rect [^>]*transform="rotate\(45\)', svg)) == 1


def test_a_treemap_formats_its_values():
    head = "---\nconfig:\n  treemap:\n    valueFormat: '.1%'\n---\n"
    assert ">35.0%<" in mermaid.draw(f'{head}treemap-beta\n"T"\n    "A": 0.35\n    "B": 0.65')
