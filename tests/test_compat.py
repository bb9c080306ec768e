from pathlib import Path

from docutils import nodes
from fontTools.ttLib import TTFont
from sphinx.config import Config
from sphinx.domains.std import StandardDomain
from sphinx.search import IndexBuilder
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import new_document

from benchpost.core import compat
from benchpost.graphics.maths.font import font_path
from benchpost.markdown.source import DecomposedProject
from benchpost.pdf.builder import PdfBuilder


def test_a_setting_equal_to_its_default_still_counts_as_set():
    config = Config({"numfig": False}, {"language": "en"})
    assert compat.is_set_by_user(config, "numfig")
    assert compat.is_set_by_user(config, "language")
    assert not compat.is_set_by_user(config, "nitpicky")


def test_a_stylesheet_can_be_taken_back(site):
    app = site.configure(extensions=["myst_parser"]).build("dummy").app
    app.add_css_file("kept.css")
    app.add_css_file("gone.css")
    compat.remove_stylesheet(app, "gone.css")
    assert [name for name, _ in app.registry.css_files] == ["kept.css"]


def test_math_renderers_are_known_by_name(site):
    app = site.configure(extensions=["myst_parser", "sphinx.ext.imgmath"]).build("dummy").app
    assert compat.math_renderers(app) == {"mathjax", "imgmath"}


def test_the_environment_knows_its_builder(site):
    app = site.build("dummy").app
    assert compat.builder_of(app.env) is app.builder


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


def test_toctrees_may_name_a_page_without_a_source_until_the_build_ends(site):
    before = dict(StandardDomain._virtual_doc_names)
    assert before["genindex"] == ("genindex", "Index")
    home = "# Home\n\n```{toctree}\nblogs/index\n```"
    build = site.write({"index.md": home, "blogs/2024-01-02-a.md": "# A"}).build()
    assert build.body().select_one(".toctree-wrapper a")["href"] == "blogs/index.html"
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


def test_the_files_that_depend_on_the_language_are_known(site):
    settings = {"extensions": ["myst_parser"], "html_theme": "classic"}
    english = site.configure(**settings).build(into="en")
    german = site.configure(**settings, language="de").build(into="de")
    names = {f"_static/{name}" for name in compat.optional_static_files(german.app.builder)}
    assert german.files().keys() - english.files().keys() <= names <= german.files().keys()
    assert "_static/translations.js" in names


def test_what_conf_py_says_is_known_despite_an_override():
    config = Config({"language": "fr"}, {"language": "en"})
    assert (config.language, compat.written_in_conf(config, "language")) == ("en", "fr")


def test_ziamath_still_holds_the_maths_font():
    font = TTFont(font_path())
    assert font["name"].getBestFamilyName() == "STIX Two Math"
    assert "MATH" in font


def test_a_page_can_be_added_to_the_project_that_we_chose(site):
    project = site.build().app.project
    assert isinstance(project, DecomposedProject)
    compat.add_page(project, "a", Path("b.md"))
    assert (project.path2doc("b.md"), Path(project.doc2path("a", False))) == ("a", Path("b.md"))
