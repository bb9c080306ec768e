import pytest
from docutils import nodes
from docutils.frontend import OptionParser
from sphinx.config import Config
from sphinx.domains.std import StandardDomain
from sphinx.search import IndexBuilder
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import new_document
from sphinx.writers.html5 import HTML5Translator

from benchpost import compat
from benchpost.pdf.builder import PdfBuilder


def test_a_setting_equal_to_its_default_still_counts_as_set():
    config = Config({"numfig": False}, {"language": "en"})
    assert compat.is_set_by_user(config, "numfig")
    assert compat.is_set_by_user(config, "language")
    assert not compat.is_set_by_user(config, "nitpicky")


def test_the_environment_knows_its_builder(site):
    app = site.build("dummy").app
    assert compat.builder_of(app.env) is app.builder


def test_doctrees_can_be_forgotten(site):
    env = site.build("dummy").app.env
    env.get_doctree("index")
    compat.limit_doctree_caches(env, 0)
    (env.doctreedir / "index.doctree").unlink()
    with pytest.raises(FileNotFoundError):
        env.get_doctree("index")


def test_links_in_an_included_file_can_be_made_relative(site):
    include = "# Home\n\n```{include} a/part.txt\n:relative-docs: b\n```\n"
    page = "---\norphan: true\n---\n# B"
    build = site.write({"index.md": include, "a/part.txt": "[B](b.md)", "a/b.md": page}).build()
    assert build.body().select_one("p a")["href"] == "a/b.html"


def test_the_words_of_a_pruned_page_are_forgotten(site):
    indexer = IndexBuilder(
        site.configure(extensions=["myst_parser"]).build("dummy").app.env, "en", {}, ""
    )
    document = new_document("page")
    document += [nodes.title("", "heading"), nodes.paragraph("", "secret")]
    indexer.feed("page", "page.md", "heading", document)
    indexer.prune([])
    assert all(indexer.get_terms({})), "Sphinx now forgets them itself"
    compat.forget_unused_terms(indexer)
    assert indexer.get_terms({}) == ({}, {})


def test_sphinx_keeps_pages_without_a_source_in_one_table():
    compat.reset_toctree_names()
    before = dict(StandardDomain._virtual_doc_names)
    assert before["genindex"] == ("genindex", "Index")
    compat.allow_in_toctrees("blogs/index", "blogs/index", "Blog")
    compat.reset_toctree_names()
    assert StandardDomain._virtual_doc_names == before


class OnlyForPdf(SphinxPostTransform):
    builders = ("pdf",)


def test_post_transforms_see_the_pdf_builder_for_a_while(site):
    build = site.build()
    transform = OnlyForPdf(build.doctree())
    with compat.building_with(build.app, PdfBuilder):
        assert transform.is_supported()
        assert build.app.tags.eval_condition("pdf and not html")
    assert not transform.is_supported()
    assert build.app.tags.eval_condition("html and not pdf")


def test_pages_share_an_option_parser_but_not_their_settings(site, monkeypatch):
    made, make = [], OptionParser.get_default_values
    monkeypatch.setattr(OptionParser, "get_default_values", lambda it: made.append(1) or make(it))
    pages = {f"p{n}.md": "# P\n\n```{literalinclude} a.txt\n```" for n in range(20)}
    with compat.settings_made_once():
        env = site.write({**pages, "a.txt": "a", "z.md": "# Z"}).build("dummy").app.env
    assert len(made) < 10
    assert (len(env.dependencies["p9"]), env.dependencies.get("z")) == (1, None)
    site.build("dummy", into="plain")
    assert len(made) > 40


def test_docutils_style_sheets_are_not_read(site, monkeypatch):
    asked = []
    monkeypatch.setattr(HTML5Translator, "stylesheet_call", lambda _, path: asked.append(path))
    assert site.build().page().title.string.startswith("Test")
    assert asked == []
