"""Mermaid source to SVG, with no site."""

import re
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont

from benchpost.graphics import mermaid
from benchpost.graphics.fonts import regular_inter
from benchpost.util.problems import InputError

KINDS = [
    "flowchart LR\nWord -->|a & b < c| B",
    "sequenceDiagram\nA->>B: Word",
    "classDiagram\nWord <|-- B",
    "stateDiagram-v2\n[*] --> Word",
    "erDiagram\nWord ||--o{ B : has",
    "gantt\ndateFormat YYYY-MM-DD\nWord :a, 2024-01-01, 3d",
    'pie\n"Word": 2\n"B": 12',
    "gitGraph\ncommit\nbranch Word\ncommit",
    "mindmap\n root((Word))\n  B",
    "timeline\n2020 : Word",
]


@pytest.mark.parametrize("source", KINDS, ids=lambda source: source.split()[0])
def test_each_kind_is_a_plain_sized_svg(source):
    svg = mermaid.draw(mermaid.with_defaults(source, mermaid.DEFAULTS))
    root = ElementTree.fromstring(svg)
    assert 0 < int(root.get("width")) <= 900
    assert not root.findall(".//{*}foreignObject")
    assert 'class="today"' not in svg
    assert "Word" in mermaid.description(svg)


def test_another_process_draws_the_same():
    code = f"from benchpost.graphics.mermaid import draw; print(ascii([*map(draw, {KINDS!r})]))"
    theirs = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert theirs.strip() == ascii([*map(mermaid.draw, KINDS)])


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("flowchart LR\nA-->B\nB--> -->\nC-->D", 3),
        ("flowchart LR\nsubgraph S\nA-->B\nB-->C[x\nend", 4),
        ("---\ntitle: T\n---\n%% note\nsequenceDiagram\nA->>B: x\nnot this\nB->>A: y", 7),
        ('pie\n"a": x\n"b": 1', 2),
        ("nonsense\nA-->B", None),
    ],
)
def test_the_line_of_an_error(source, line):
    assert mermaid.faulty_line(source) == line


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("nonsense", "type is unknown"),
        ("flowchart LR\n" + "A-->B\n" * 10_000, "50,000 characters"),
        (
            "flowchart LR\n" + "".join(f"subgraph s{n}\n" for n in range(300)) + "end\n" * 300,
            "deep",
        ),
    ],
    ids=["type", "size", "depth"],
)
def test_refusals(source, said):
    with pytest.raises(InputError, match=said):
        mermaid.draw(source)


@pytest.mark.parametrize(
    "own", ["---\nconfig:\n  theme: dark\n---\n", "%%{init: {'theme': 'dark'}}%%\n"]
)
def test_the_authors_theme_wins(own):
    def is_dark(source):
        return mermaid.is_dark(mermaid.draw(mermaid.with_defaults(source, {"theme": "default"})))

    plain = "flowchart LR\nA[my theme: x]-->B"
    assert (mermaid.has_own_colours(plain), is_dark(plain)) == (False, False)
    assert (mermaid.has_own_colours(own + plain), is_dark(own + plain)) == (True, True)


def test_the_authors_description_comes_first():
    svg = mermaid.draw("flowchart LR\naccTitle: A & B\naccDescr: One leads on\nA-->B")
    assert mermaid.description(svg) == "A & B. One leads on"


@pytest.mark.parametrize("palette", [mermaid.LIGHT, mermaid.DARK])
@pytest.mark.parametrize("source", KINDS, ids=lambda source: source.split()[0])
def test_each_kind_has_the_colours_and_the_typeface_of_the_page(source, palette):
    svg = mermaid.draw(mermaid.with_defaults(source, palette.config | mermaid.DEFAULTS))
    assert mermaid.is_dark(svg) == palette.is_dark
    assert palette.text in svg
    styles = ElementTree.fromstring(mermaid.with_font(svg, regular_inter)).findall("{*}style")
    font = b64decode(re.search(r"base64,([^)]*)", styles[-1].text)[1])
    assert set(map(ord, "Word")) <= set(TTFont(BytesIO(font)).getBestCmap())
    assert len(font) < 6000
