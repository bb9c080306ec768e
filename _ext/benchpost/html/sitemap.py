"""``sitemap.xml``, which lists every page for search engines."""

from __future__ import annotations

from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sphinx.builders.html import StandaloneHTMLBuilder

from benchpost.blog.catalogue import catalogue
from benchpost.core import METADATA, ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import GENERATED, generated
from benchpost.core.settings import site_url
from benchpost.site.layout import introduction
from benchpost.site.public_files import has_own_file

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

NOT_FOR_SEARCH_ENGINES = frozenset({"404", "search", "genindex"})
_NAME = "sitemap.xml"


def _is_wanted(app: Sphinx) -> bool:
    has_own = has_own_file(app.env, _NAME)
    return bool(site_url(app.config)) and not has_own and "sphinx_sitemap" not in app.extensions


def _write(app: Sphinx) -> None:
    builder, env = app.builder, app.env
    if not is_website(builder) or not _is_wanted(app):
        return
    assert isinstance(builder, StandaloneHTMLBuilder)
    listings = (name for name in generated(env) if builder.get_output_path(name).is_file())
    site, posts = site_url(app.config), catalogue(env).by_docname
    root = Element("urlset", xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")
    for name in sorted({*env.all_docs, *listings} - NOT_FOR_SEARCH_ENGINES - {introduction(env)}):
        url = SubElement(root, "url")
        SubElement(url, "loc").text = site + builder.get_target_uri(name)
        changed = (posts[name].updated or posts[name].date) if name in posts else None
        if changed and changed.day:  # The sitemap schema has no date without a day.
            SubElement(url, "lastmod").text = changed.isoformat()
    indent(root)
    ledger.write_output(app, _NAME, tostring(root, "utf-8", xml_declaration=True) + b"\n")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.blog.catalogue")
    app.connect(GENERATED, lambda app: [_NAME] if _is_wanted(app) else [])
    pipeline.WRITE_FILES.connect(app, _write)
    return METADATA
