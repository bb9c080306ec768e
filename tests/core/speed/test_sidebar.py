"""The sidebar that is made once equals the one that Furo makes for each page."""

import pytest

from tests.sites import Site


def toctree(*entries):
    return "\n```{toctree}\n" + "\n".join(entries) + "\n```\n"


PAGES = {
    "index.md": "# Home"
    + toctree(":caption: A & B", "self", "a/index", "top", "Out <https://example.org/?a&b>")
    + toctree(":hidden:", ":numbered:", "c/x & y", "genindex"),
    "a/index.md": "# A *one*" + toctree("b/deep", "flat", "two"),
    "a/b/deep.md": "# Deep `<code>`\n## Section" + toctree("deeper"),
    "a/b/deeper.md": "# Deeper",
    "a/flat.md": "# Flat",
    "a/two.rst": "One\n===\n\nTwo\n===\n\n.. toctree::\n\n   under\n",
    "a/under.md": "# Under the second title",
    "top.md": "# Top",
    "c/x & y.md": "# X",
    "c/orphan.md": "---\norphan: true\n---\n# Orphan",
}


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_every_page_has_the_sidebar_that_furo_would_give_it(tmp_path, builder):
    ours = Site(tmp_path / "ours").write(PAGES).build(builder)
    stock = Site(tmp_path / "stock").configure(
        extensions=["myst_parser", "benchpost.html.look"], html_theme="furo"
    )
    stock = stock.write(PAGES).build(builder)
    for name in [*(path.rpartition(".")[0] for path in PAGES), "search"]:
        found, expected = (b.page(name).select_one(".sidebar-tree") for b in (ours, stock))
        assert found.prettify() == expected.prettify(), name


def test_a_template_can_still_ask_for_the_tree(site):
    template = '{% extends "!page.html" %}{% block footer %}<b>{{ toctree() }}</b>{% endblock %}'
    site.configure(templates_path=["_t"]).write({**PAGES, "_t/page.html": template})
    assert "Top" in site.build().page().select_one("footer b").get_text()
