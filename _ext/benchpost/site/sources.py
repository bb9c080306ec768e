"""Keep page sources out of the website: they hold comments, filtered rows and excluded blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from benchpost.core import pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.core.pages import WITHHOLDS_SOURCE
from benchpost.site.existing import is_existing_page

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def _withholds_source(app: Sphinx, docname: str) -> bool | None:
    is_wanted = is_set_by_user(app.config, "html_copy_source") or is_existing_page(app.env, docname)
    return not is_wanted or None


def _hide_source(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Sphinx copies the source of each page whose context names one."""
    if context.get("sourcename") and _withholds_source(app, page):
        context.update(sourcename="", has_source=False)


def register(app: Sphinx) -> None:
    app.connect(WITHHOLDS_SOURCE, _withholds_source)
    pipeline.DECORATE_PAGE.connect(app, _hide_source)
