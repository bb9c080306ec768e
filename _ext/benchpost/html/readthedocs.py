"""Agree with Read the Docs on the site's language, and on what its search may find."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import written_in_conf
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.util.languages import normalise, primary

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

_DASHBOARD_DEFAULT = "en"
# Its indexer skips every <nav>, and takes a page's title from the first <h1> that is left.
_UNINDEXED = '<nav role="none">{}</nav><h1 hidden></h1>'


def _is_running() -> bool:
    return "READTHEDOCS" in os.environ


def _check_language(app: Sphinx, config: Config) -> None:
    """Another language is meant only where there are translations into it."""
    written, given = written_in_conf(config, "language"), config.overrides.get("language")
    if not (isinstance(written, str) and given and (_is_running() or given == _DASHBOARD_DEFAULT)):
        return
    wanted = primary(normalise(given))
    catalogues = (path for folder in config.locale_dirs for path in (app.srcdir / folder).glob("*"))
    if wanted not in {primary(normalise(n)) for n in (written, *(c.name for c in catalogues))}:
        message = f'language is "{written}", but -D language={given} overrides it'
        remedy = "on Read the Docs, choose the same language in the project's settings"
        report(None, setting_problem(app, "language", message, remedy))


def _unindexed_pages(app: Sphinx) -> dict[str, bool]:
    pages = app.env.metadata.items() if _is_running() and is_website(app.builder) else ()
    return {name: True for name, values in pages if _asks_for_no_search(values)}


def _asks_for_no_search(metadata: dict[str, Any]) -> bool:
    return "nosearch" in metadata or "no-search" in metadata


def _hide_from_search(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if _is_running() and is_website(app.builder) and _asks_for_no_search(context.get("meta") or {}):
        context["body"] = _UNINDEXED.format(context.get("body", ""))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.connect("config-inited", _check_language)
    pipeline.HIDE_FROM_HOSTED_SEARCH.connect(app, _hide_from_search)
    app.connect(PAGE_INPUTS, _unindexed_pages)
    return METADATA
