"""The rules that only ``benchpost check`` applies, so that they never fail a build.

A page rule takes the environment and a doctree, and yields each problem with its node.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.checks.rules import invisible, markup, mentions, pictures, samples, suppressions
from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.news.readme.sync import readme_problem

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx

_PAGE_RULES = (
    samples.check_samples,
    invisible.check_invisible,
    mentions.check_mentions,
    markup.check_link_syntax,
    markup.check_liquid,
    markup.check_comments,
    pictures.check_alt_text,
    pictures.check_image_size,
    suppressions.check_suppressions,
)


def _check_page(app: Sphinx, doctree: nodes.document) -> None:
    for rule in _PAGE_RULES:
        for problem, node in rule(app.env, doctree):
            report(app.env, problem, node)


def _check_site(app: Sphinx) -> None:
    for mistake in suppressions.check_settings(app):
        report(app.env, mistake)
    if "benchpost.news" in app.extensions and (problem := readme_problem(app.env)):
        report(app.env, problem)


def register(app: Sphinx) -> None:
    """Apply the rules during this application's build."""
    pipeline.WRITE_FILES.connect(app, _check_site)
    pipeline.RECORD_PAGE.connect(app, _check_page)
