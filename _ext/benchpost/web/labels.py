"""The words that scripts show. Each page carries them, so that it can have its own language."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

LABELS = {
    "close": "Close",
    "enlarge": "Enlarge the picture",
    "actualSize": "Actual size",
}


def _add_to_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    table = json.dumps(LABELS, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    tag = f'<script type="application/json" id="bp-labels">{table}</script>'
    context["metatags"] = f"{context.get('metatags', '')}\n{tag}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.DECORATE_PAGE.connect(app, _add_to_page)
    return METADATA
