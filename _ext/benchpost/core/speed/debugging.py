"""Sphinx words a debug message for every event, with each page's whole HTML in it, and drops it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx import events

from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def _nothing(*_: object) -> str:
    return ""


def register(app: Sphinx) -> None:
    if app.verbosity == 0:
        patch(app, events, "repr", lambda _: _nothing)
        patch(app, events.logger, "debug", lambda _: _nothing)
