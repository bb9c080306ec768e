"""The rules that only ``benchpost check`` applies, so that they never fail a build.

A page rule takes the environment and a doctree, and yields each problem with its node.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.checks.rules import (
    alt_text,
    comment,
    image_size,
    invalid_code,
    invisible,
    liquid,
    mention,
    suppressions,
    unparsed_link,
)
from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.news.readme import readme_problem

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx

_PAGE_RULES = (
    invalid_code,
    invisible,
    mention,
    unparsed_link,
    liquid,
    comment,
    alt_text,
    image_size,
    suppressions,
)


def _check_page(app: Sphinx, doctree: nodes.document) -> None:
    for rule in _PAGE_RULES:
        for problem, node in rule.check(app.env, doctree):
            report(app.env, problem, node)


def _check_site(app: Sphinx) -> None:
    for mistake in suppressions.check_settings(app):
        report(app.env, mistake)
    if "benchpost.news" in app.extensions and (problem := readme_problem(app.env)):
        report(app.env, problem)


def register(app: Sphinx) -> None:
    pipeline.WRITE_FILES.connect(app, _check_site)
    pipeline.RECORD_PAGE.connect(app, _check_page)
