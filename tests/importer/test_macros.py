"""The macros of MathJax and KaTeX come along."""

import pytest

from tests.importer.sources import page

HUGO = {"hugo.toml": 'baseURL = "https://old.example/"\n', "content/posts/a.md": page(title="A")}
MKDOCS = {"mkdocs.yml": "site_name: S\n", "docs/index.md": "# Home\n"}
MACROS = {"rr": r"\mathbb{R}", "norm": [r"\|#1\|", 1]}
MATHJAX = r"""{rr: "\\mathbb{R}", norm: ['\\|#1\\|', 1]}"""
KATEX = r"""{"\\rr": "\\mathbb{R}", "\\norm": "\\|#1\\|",}"""
GO = r"""(dict "\\rr" "\\mathbb{R}" `\norm` `\|#1\|`)"""
PARAMS = "[params.page.math.macros]\n'\\rr' = '\\mathbb{R}'\n'\\norm' = '\\|#1\\|'\n"


@pytest.mark.parametrize(
    "files",
    [
        {"_includes/head.html": f"<p>It's</p>MathJax.Hub.Config({{TeX: {{Macros: {MATHJAX}}}}});"},
        MKDOCS | {"docs/js/maths.js": f"window.MathJax = {{tex: {{macros: {MATHJAX}}}}}"},
        HUGO | {"assets/k.js": f"const own = {KATEX};\nrenderMathInElement(b, {{macros: own}})"},
        HUGO | {"layouts/_markup/x.html": f'{{{{ transform.ToMath . (dict "macros" {GO}) }}}}'},
        HUGO | {"hugo.toml": HUGO["hugo.toml"] + PARAMS},
        HUGO
        | {
            "layouts/partials/m.html": f"MathJax = {{tex: {{macros: {MATHJAX}}}}}",
            "themes/t/layouts/m.html": "MathJax = {tex: {macros: {rr: 'R'}}}",
            "static/katex/katex.js": "katex = {macros: {type: 'object'}}",
            "static/slides.html": "MathJax = {tex: {macros: {own: 'x'}}}",
        },
    ],
)
def test_they_are_in_the_new_settings(imported, files):
    result = imported(files)
    assert result.settings["mathjax3_config"] == {"tex": {"macros": MACROS}}
    assert not [note for note in result.notes if "macros" in note]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("macros: {{ site.macros | jsonify }}", "known only by running"),
        ("macros: {a: 'x', b: (context) => 1}", "code, not text: b;"),
        (r"$$\newcommand{\R}{\mathbb{R}}$$", "defines in TeX"),
    ],
)
def test_those_that_cannot_be_read_are_reported(imported, script, said):
    notes = imported({"_includes/head.html": f"MathJax = {{\n{script}\n}}"}).notes
    assert [one for one in notes if one.startswith("_includes/head.html:2:") and said in one]
