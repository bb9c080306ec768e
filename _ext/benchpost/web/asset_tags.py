"""Make each style's and script's tag once for a folder. Sphinx looks up its file for every page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from benchpost.compat import skip_docutils_styles
from benchpost.core import METADATA
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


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
            if (folder, asset) not in self.known:
                self.known[folder, asset] = make(asset)
            return self.known[folder, asset]

        return tag


def _skip_unused_styles(app: Sphinx) -> None:
    if is_website(app.builder):
        skip_docutils_styles(app.builder)


def setup(app: Sphinx) -> ExtensionMetadata:
    tags = _Tags()
    app.connect("builder-inited", _skip_unused_styles)
    app.connect("write-started", tags.forget)
    app.connect("html-page-context", tags.share, priority=100)
    return METADATA
