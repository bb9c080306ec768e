"""Replace another package's function for the length of each build."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from benchpost.core import pipeline

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx


def patch(app: Sphinx, owner: object, name: str, replace: Callable[[Any], object]) -> None:
    """While ``app`` builds, a class's or module's attribute is ``replace(what it was)``."""
    undo = ExitStack()

    def apply(*_: object) -> list[str]:
        stock = getattr(owner, name, None)
        if name in vars(owner):
            undo.callback(setattr, owner, name, stock)
        else:
            undo.callback(delattr, owner, name)
        setattr(owner, name, replace(stock))
        return []

    pipeline.APPLY_PATCHES.connect(app, apply)
    pipeline.UNDO_PATCHES.connect(app, lambda *_: undo.close())
