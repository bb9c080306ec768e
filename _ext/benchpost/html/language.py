"""Give each page its own language and direction, in the theme's labels too."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from sphinx.locale import get_translator

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import language_of
from benchpost.site.sphinx_labels import sphinx_translations
from benchpost.util.labels import translatable, translate
from benchpost.util.languages import direction, normalise

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

# Furo has no catalogue, and Sphinx's lacks these.
_FURO_LABELS = (
    translatable("Back to top"),
    translatable("Edit this page"),
    translatable("Home"),
    translatable("Next"),
    translatable("On this page"),
    translatable("Previous"),
    translatable("Skip to content"),
    translatable("View this page"),
)
_PERMALINKS = [f"Link to this {what}" for what in ("heading", "table", "image", "code", "equation")]


def _speak(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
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
    app.setup_extension("benchpost.site.posts")
    pipeline.SET_PAGE_LANGUAGE.connect(app, _speak)
    return METADATA
