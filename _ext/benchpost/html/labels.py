"""The words that scripts show. Each page carries them, so that it can have its own language."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import language_of
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

LABELS = {
    "close": translatable("Close"),
    "enlarge": translatable("Enlarge the picture"),
    "zoom": translatable("Zoom in"),
    "search": translatable("Search"),
    "words": translatable("Words to search for"),
    "hint": translatable("Type a word, the start of one, or a question."),
    "found": translatable("Pages found: {count}"),
    "nothing": translatable("No page has all of these words. Try fewer words, or other ones."),
    "corrected": translatable("Also searched for: {words}"),
    "more": translatable("More"),
    "failed": translatable("The search index could not be loaded. Please try again."),
    "noScript": translatable("Search needs JavaScript."),
}


def labels_of(env: BuildEnvironment, page: str) -> dict[str, str]:
    """The labels in a page's language."""
    language = language_of(env, page) if page in env.all_docs else env.config.language
    return {key: translate(label, language) for key, label in LABELS.items()}


def _add_to_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if not is_website(app.builder):
        return
    table = json.dumps(labels_of(app.env, page), ensure_ascii=False).replace("<", r"\u003c")
    tag = f'<script type="application/json" id="bp-labels">{table}</script>'
    context["metatags"] = f"{context.get('metatags', '')}\n{tag}"


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.DECORATE_PAGE.connect(app, _add_to_page)
    return METADATA
