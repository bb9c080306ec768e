from docutils import nodes
from sphinx.domains.std import StandardDomain
from sphinx.search import IndexBuilder
from sphinx.util.docutils import new_document

from benchpost.blog import compat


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
