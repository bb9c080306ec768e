"""``404.html``. Hosts serve it at any address, so its links start from the top of the host."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from benchpost.core import METADATA, cache, ledger, pipeline
from benchpost.core.builders import website_builder
from benchpost.core.settings import site_url
from benchpost.core.templates import fill
from benchpost.site.public_files import has_own_file
from benchpost.util.labels import translate
from benchpost.util.urls import rebase

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.util.typing import ExtensionMetadata

_PAGE, _FILE = "404", "404.html"


def _render(app: Sphinx, builder: StandaloneHTMLBuilder) -> bytes:
    if _PAGE in app.env.all_docs or _PAGE in app.config.html_additional_pages:
        return builder.get_output_path(_PAGE).read_bytes()
    search, home = (
        builder.get_relative_uri(_PAGE, name) for name in ("search", app.config.root_doc)
    )
    lang = app.config.language
    context: dict[str, object] = {
        "title": escape(translate("Page not found", lang)),
        "body": fill(app.env, "not-found.html", lang, search=search, home=home),
        "metatags": '<meta name="robots" content="noindex">',
        "meta": {},
        "parents": [],
        "pageurl": None,
    }
    scratch = cache.folder(app) / _FILE
    builder.handle_page(_PAGE, context, outfilename=scratch)
    return scratch.read_bytes()


def _write(app: Sphinx) -> None:
    builder = website_builder(app)
    if not builder:
        return
    if has_own_file(app.env, _FILE) or "notfound.extension" in app.extensions:
        return
    if not ledger.claim(app, _FILE):
        return
    prefix = urlsplit(site_url(app.config)).path or "/"
    encoding = app.config.html_output_encoding
    html = _render(app, builder).decode(encoding)
    html = rebase(html, prefix + builder.get_target_uri(_PAGE), keep=("#",))
    ledger.write_output(app, _FILE, html.encode(encoding, "xmlcharrefreplace"))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.WRITE_FILES.connect(app, _write)
    return METADATA
