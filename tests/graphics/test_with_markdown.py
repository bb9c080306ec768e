"""Diagrams and maths as they are written for GitHub, on the website and in the PDF."""

import pytest
from pypdf import PdfReader

from tests.sites import Site

PAGE = r"""
---
title: Home
---

```mermaid
flowchart LR
Loading --> Training
```

*Figure 1: Adopted*

```{mermaid}
:caption: Given

graph TD
Saving
```

```mermaid
flowchart LR
A --> -->
```

```math
\begin{align} a &= b \\ c &= d \label{cd} \end{align}
```

## The $x^2$ rule

By $\eqref{cd}$, but not $\nope$.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("github")).write({"index.md": PAGE})


def places(build):
    return sorted(warning.partition(": ")[0] for warning in build.warnings)


def test_on_the_website(site):
    build = site.build()
    assert places(build) == ["index.md:21", "index.md:30"]
    figures = build.body().select("figure")
    assert [len(figure.select("img.bp-drawing")) for figure in figures] == [2, 2]
    assert [f.select_one(".caption-number").text.strip(" .:") for f in figures] == [
        "Figure 1",
        "Figure 2",
    ]
    assert build.body().select_one("h2 msup")
    assert "By (2)" in build.body().text


def test_in_the_pdf(site):
    build = site.build("pdf")
    assert places(build) == ["index.md:21", "index.md:30"]
    [path] = build.out.glob("*.pdf")
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    assert [text.count(label) for label in ("Loading", "Training", "Saving")] == [1, 1, 1]
    for words in ("A --> -->", r"\nope", "(1)", "By (2)"):
        assert words in text


@pytest.mark.parametrize("builder", ["singlehtml", "dirhtml", "epub", "latex", "man"])
def test_other_builders_build(site, builder):
    build = site.build(builder)
    drawings = [path for path in build.out.rglob("*.svg") if path.parent.name != "_static"]
    assert len(drawings) == {"singlehtml": 4, "dirhtml": 4, "man": 0}.get(builder, 2)
