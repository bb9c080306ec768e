"""Make each style's and script's tag once for a folder. Sphinx looks up its file for every page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from benchpost.core import pipeline
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx


class _Tags:
    def __init__(self) -> None:
        self.known: dict[tuple[str, object], str] = {}

    def forget(self, *_: object) -> None:
        self.known.clear()

    def share(self, app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
        if is_website(app.builder):
            folder = app.builder.get_target_uri(page).rpartition("/")[0]
            for name in ("css_tag", "js_tag"):
                context[name] = self._remembering(folder, context[name])

    def _remembering(self, folder: str, make: Callable[[Any], str]) -> Callable[[Any], str]:
        def tag(asset: object) -> str:
            if (known := self.known.get((folder, asset))) is None:
                known = self.known[folder, asset] = make(asset)
            return known

        return tag


def _skip_unused_styles(app: Sphinx) -> None:
    """For each title that it renders, Sphinx would read docutils' style sheets and drop them."""
    if is_website(app.builder):
        app.builder._settings.stylesheet_path = app.env.settings["stylesheet_path"] = []


def register(app: Sphinx) -> None:
    tags = _Tags()
    pipeline.ADAPT_TO_BUILDER.connect(app, _skip_unused_styles)
    pipeline.PREPARE_WRITING.connect(app, tags.forget)
    pipeline.SHARE_ASSET_TAGS.connect(app, tags.share)
