"""Sphinx's search, made to find Chinese, Japanese and Korean on a site in any language."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search import IndexBuilder

from benchpost.core import METADATA, pipeline
from benchpost.core.compat import replace_indexer
from benchpost.web.search.index import SearchIndex

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def _our_index(app: Sphinx, stock: IndexBuilder) -> IndexBuilder:
    config, language = app.config, stock.lang
    if config.html_search_options or language.js_splitter_code or type(stock) is not IndexBuilder:
        return stock  # The user has chosen how words are split.
    # Sphinx's Chinese and Japanese need a dictionary or a guess. What is left to stem is English.
    code = "en" if language.lang in ("zh", "ja") else language.lang
    return SearchIndex(app.env, code, {}, config.html_search_scorer)


def _install(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        replace_indexer(app.builder, partial(_our_index, app))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.ADAPT_TO_BUILDER.connect(app, _install)
    return METADATA
