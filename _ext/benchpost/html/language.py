"""Give each page its own language and direction, in the theme's and the scripts' labels too."""

from __future__ import annotations

import json
from html import escape
from typing import TYPE_CHECKING, Any

from sphinx.locale import get_translator

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import language_of
from benchpost.core.sphinx_labels import sphinx_translations
from benchpost.util.labels import translatable, translate
from benchpost.util.languages import direction, normalise

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

# The words that scripts show. Each page carries them in its own language.
LABELS = {
    "close": translatable("Close"),
    "copy": translatable("Copy"),
    "copied": translatable("Copied"),
    "notCopied": translatable("Not copied"),
    "enlarge": translatable("Enlarge the picture"),
    "zoomIn": translatable("Zoom in"),
    "zoomOut": translatable("Zoom out"),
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


def _add_script_labels(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if not is_website(app.builder):
        return
    table = json.dumps(labels_of(app.env, page), ensure_ascii=False).replace("<", r"\u003c")
    tag = f'<script type="application/json" id="bp-labels">{table}</script>'
    context["metatags"] = f"{context.get('metatags', '')}\n{tag}"


# The labels of Furo and of our frame that Sphinx's catalogue lacks.
_FURO_LABELS = (
    translatable("Back to top"),
    translatable("Edit this page"),
    translatable("Home"),
    translatable("Made with {tools}"),
    translatable("Menu"),
    translatable("Next"),
    translatable("On this page"),
    translatable("Previous"),
    translatable("Sections"),
    translatable("Skip to content"),
    translatable("Source code"),
    translatable("Switch between light and dark"),
    translatable("Updated {date}"),
    translatable("View this page"),
)
_PERMALINKS = [f"Link to this {what}" for what in ("heading", "table", "image", "code", "equation")]


def _set_page_language(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    if not is_website(app.builder):
        return
    lang, site = normalise(language_of(app.env, page)), get_translator()
    is_sites = lang == normalise(app.config.language)
    stock = site if is_sites else sphinx_translations(lang)  # The site's includes the user's.

    def gettext(label: str) -> str:
        text = stock.gettext(label)
        return translate(label, lang) if text == label and label in _FURO_LABELS else text

    if not is_sites or lang != "en":
        context["_"] = context["gettext"] = gettext
    if not is_sites:
        context["language"] = lang
        for label in _PERMALINKS if "body" in context else ():
            old, new = (f' title="{escape(one.gettext(label))}">' for one in (site, stock))
            context["body"] = context["body"].replace(old, new)
    # No theme's frame is made to be mirrored, so only the text is.
    if "body" in context and direction(lang) == "rtl":
        context["body"] = f'<div dir="rtl">\n{context["body"]}\n</div>'


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.blog.catalogue")
    pipeline.SET_PAGE_LANGUAGE.connect(app, _set_page_language)
    pipeline.DECORATE_PAGE.connect(app, _add_script_labels)
    return METADATA
