"""Mark drafts and scheduled pages in toctrees, and in the theme's previous and next links."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes

from benchpost.core import pipeline
from benchpost.core.builders import website_builder
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.templates import fill
from benchpost.site.posts import status_label
from benchpost.site.survey import page_status

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment


def _inputs(app: Sphinx) -> dict[str, object]:
    """Whatever is in a toctree may be in the sidebar of every page."""
    env = app.env
    listed = sorted({name for names in env.toctree_includes.values() for name in names})
    marks = [(name, status) for name in listed if (status := page_status(env, name)) != "published"]
    return dict.fromkeys(env.all_docs, marks) if marks else {}


def _mark_entry(env: BuildEnvironment, docname: str) -> None:
    """Sphinx allows only a link in a toctree's entry, so the style sheet adds the label."""
    if (status := page_status(env, docname)) != "published":
        for entry in env.tocs[docname].children:
            if isinstance(entry, nodes.list_item):
                entry["classes"] = [f"bp-{status}"]


def _mark_entries(app: Sphinx, builder: Builder) -> None:
    # The environment has been saved by now, so no mark outlives this build.
    for docname in app.env.tocs if website_builder(app) else ():
        _mark_entry(app.env, docname)


def _mark_relations(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if doctree is None or not (builder := website_builder(app)):
        return
    _mark_entry(app.env, page)  # The preview reads an edited page again between builds.
    _, previous, following = builder.relations.get(page) or (None, None, None)
    lang = language_of(app.env, page)
    for key, docname in (("prev", previous), ("next", following)):
        label = docname and status_label(page_status(app.env, docname), lang)
        if label and context.get(key):
            context[key]["title"] += fill(app.env, "badge.html", lang, label=label).rstrip()


def _name_marks(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Give the style sheet its labels in the page's language."""
    if app.config.benchpost_preview and (lang := language_of(app.env, page)) != "en":
        labels = f'--bp-label-draft: "{status_label("draft", lang)}"; '
        labels += f'--bp-label-scheduled: "{status_label("scheduled", lang)}"'
        context["metatags"] = context.get("metatags", "") + f"<style>:root {{{labels}}}</style>"


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _inputs)
    app.connect("write-started", _mark_entries)
    pipeline.DECORATE_PAGE.connect(app, _mark_relations)
    pipeline.DECORATE_PAGE.connect(app, _name_marks)
