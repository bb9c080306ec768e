"""Sphinx and MyST each build an option parser for every page, only to learn its defaults."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils.utils import DependencyList
from myst_parser.mdit_to_docutils import base
from sphinx.util import docutils

from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from docutils.frontend import Values
    from sphinx.application import Sphinx


def _copying(make: Callable[..., Values]) -> Callable[..., Values]:
    made: dict[tuple[type, ...], tuple[object, Values]] = {}

    def settings(*components: object, **options: object) -> Values:
        kinds = tuple(each if isinstance(each, type) else type(each) for each in components)
        if kinds not in made or made[kinds][0] != options:
            made[kinds] = options, make(*components, **options)
        copy = made[kinds][1].copy()
        copy.record_dependencies = DependencyList()
        return copy

    return settings


def register(app: Sphinx) -> None:
    patch(app, docutils, "_get_settings", _copying)
    patch(app, base, "get_default_settings", _copying)
