"""The language that Read the Docs passes, and what its search indexes."""

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from pypdf import PdfReader

from benchpost.cli import main


@pytest.fixture(autouse=True)
def _on_the_service(_plain_environment, monkeypatch):
    monkeypatch.setenv("READTHEDOCS", "True")


def test_a_clash_is_explained_and_the_pdf_follows_the_website(site, monkeypatch):
    (warning,) = site.configure(language="fr").build(language="de").warnings
    assert warning.startswith('conf.py:3: WARNING: language is "fr", but -D language=de overrides')
    monkeypatch.setenv("READTHEDOCS_OUTPUT", str(site.root / "build"))
    assert CliRunner().invoke(main, ["pdf", str(site.src)]).exit_code == 0
    assert PdfReader(site.src / "_build/pdf/test.pdf").root_object["/Lang"] == "de"


def test_a_translation_is_no_clash(site):
    site.configure(language="en").write({"locales/de/LC_MESSAGES/index.po": ""})
    assert site.build(language="de").warnings == []


def indexed(html):
    """The text that the service's documented rules leave."""
    main = BeautifulSoup(html, "html.parser").select_one("[role=main]")
    for skipped in main.select("nav, .headerlink"):
        skipped.decompose()
    return main.get_text().split()


def test_its_search_finds_nothing_on_redirects_and_unsearched_pages(site):
    page = "---\norphan: true\nno-search: true\nredirect_from: /old.html\n---\n# Hidden\n\nText."
    build = site.write({"hidden.md": page}).build()
    assert indexed(build.text("index.html")) == ["Home"]
    assert indexed(build.text("hidden.html")) == indexed(build.text("old.html")) == []
    assert "Text." in build.body("hidden").get_text()
