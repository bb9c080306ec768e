"""Search. Furo gets Benchpost's own; other themes get Sphinx's, with an index that finds CJK."""

from __future__ import annotations

import json
from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search import IndexBuilder

from benchpost.core import METADATA, ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import replace_indexer
from benchpost.html.language import labels_of
from benchpost.html.search import files
from benchpost.html.search.index import SearchIndex, stored_at
from benchpost.html.search.words import CJK, PLAIN_LETTERS

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

_HERE = Path(__file__).parent
_ON_EVERY_PAGE = ("benchpost-search.css", "benchpost-search.js")
_ENGINE = ("words", "index", "passages", "results")
# Enter does what the button does, so Tab skips it and reaches the first result.
_PAGE = """\
<h1>{search}</h1>
<div class="bp-search">
<form role="search" aria-label="{words}">
<input type="search" name="q" aria-label="{words}" autocapitalize="off" autocomplete="off">
<button tabindex="-1">{search}</button>
</form>
<noscript><p>{noScript}</p></noscript>
<p role="status">{hint}</p>
<div id="search-results"></div>
</div>
"""


def _splits_words(app: Sphinx) -> bool:
    """Whether the user has left it to Benchpost how words are split."""
    builder = app.builder
    is_searched = isinstance(builder, StandaloneHTMLBuilder) and builder.search
    return is_searched and not app.config.html_search_options


def _shows_results(app: Sphinx) -> bool:
    """Whether neither the theme nor the user has a search page or a ranking of their own."""
    config = app.config
    folders = (Path(app.confdir, folder) for folder in config.templates_path)
    has_own = config.html_search_scorer or any((f / "search.html").exists() for f in folders)
    is_furo = is_website(app.builder) and config.html_theme == "furo"
    return is_furo and not has_own and _splits_words(app)


def _index_in_use(app: Sphinx) -> SearchIndex | None:
    indexer = getattr(app.builder, "indexer", None)
    return indexer if isinstance(indexer, SearchIndex) and _shows_results(app) else None


def _our_index(app: Sphinx, stock: IndexBuilder) -> IndexBuilder:
    if stock.lang.js_splitter_code or type(stock) is not IndexBuilder:
        stored_at(app.builder).unlink(missing_ok=True)
        return stock  # Another extension has chosen how words are split.
    # Sphinx's Chinese and Japanese need a dictionary or a guess. What is left to stem is English.
    index = SearchIndex(app.builder, "en" if stock.lang.lang in ("zh", "ja") else stock.lang.lang)
    if _shows_results(app):
        index.on_feed = partial(files.write_passages, app)
    return index


def _install(app: Sphinx) -> None:
    if _splits_words(app) and isinstance(app.builder, StandaloneHTMLBuilder):
        replace_indexer(app.builder, partial(_our_index, app))
    if _shows_results(app):
        app.add_css_file(_ON_EVERY_PAGE[0])
        app.add_js_file(_ON_EVERY_PAGE[1], loading_method="defer")


def _unindexed_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A page is indexed when it is written."""
    missing = list(files.pages_without_passages(app)) if _shows_results(app) else []
    is_lost = _splits_words(app) and not stored_at(app.builder).exists()
    return list(env.all_docs) if is_lost else missing


def _write_scripts(app: Sphinx, builder: Builder) -> None:
    """Before any page is written, as pages name them by their checksums."""
    if _shows_results(app):
        for name in _ON_EVERY_PAGE:
            ledger.write_output(app, f"_static/{name}", (_HERE / "static" / name).read_bytes())
        parts = ((_HERE / "scripts" / f"{name}.js").read_text("utf-8") for name in _ENGINE)
        engine = "\n".join(parts).replace('"CJK"', json.dumps(CJK))
        engine = engine.replace('"PLAIN_LETTERS"', json.dumps(PLAIN_LETTERS))
        ledger.write_output(
            app, f"{files.FOLDER}/engine.js", f"(() => {{\n{engine}}})();\n".encode()
        )


def _replace_search_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> str | None:
    if template != "search.html" or not _index_in_use(app):
        return None
    labels = {key: escape(label) for key, label in labels_of(app.env, page).items()}
    context.update(title=labels["search"], body=_PAGE.format_map(labels), meta={}, parents=[])
    context["metatags"] = f'{context.get("metatags", "")}\n<meta name="robots" content="noindex">'
    return "page.html"


def _write_index(app: Sphinx) -> None:
    if (index := _index_in_use(app)) and index.merged:
        files.write_index(app, index.merged)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.html.language")
    app.connect("builder-inited", _install)
    app.connect("env-get-updated", _unindexed_pages)
    app.connect("write-started", _write_scripts)
    pipeline.DECORATE_PAGE.connect(app, _replace_search_page)
    pipeline.WRITE_FILES.connect(app, _write_index)
    return METADATA
