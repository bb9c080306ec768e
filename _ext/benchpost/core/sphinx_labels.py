"""Sphinx's own labels on a page whose language is not the site's."""

from __future__ import annotations

import gettext
import re
from functools import cache
from pathlib import Path

import sphinx
from docutils import nodes
from sphinx.locale import admonitionlabels
from sphinx.transforms.post_transforms import SphinxPostTransform

from benchpost.core import pipeline
from benchpost.core.builders import has_site_urls
from benchpost.core.compat import builder_of
from benchpost.core.pages import language_of
from benchpost.util.languages import normalise, primary


@cache
def sphinx_translations(lang: str) -> gettext.NullTranslations:
    """The catalogue that Sphinx has for a language, which may be empty."""
    chinese = "zh_TW" if re.search("hant|tw|hk", lang, re.IGNORECASE) else "zh_CN"
    language = primary(normalise(lang))
    names = [
        normalise(lang).replace("-", "_"),
        {"zh": chinese, "pt": "pt_PT"}.get(language, language),
    ]
    return gettext.translation(
        "sphinx", Path(sphinx.__file__).parent / "locale", names, fallback=True
    )


class TranslateAdmonitions(SphinxPostTransform):
    """Give each note a title. Writers would add one in the site's language."""

    default_priority = pipeline.TRANSLATE_ADMONITIONS

    def run(self, **kwargs: object) -> None:
        lang = language_of(self.env, self.env.docname)
        is_sites = normalise(lang) == normalise(self.config.language)
        if is_sites or not has_site_urls(builder_of(self.env)):
            return
        for node in list(self.document.findall(nodes.Element)):
            if node.tagname in admonitionlabels:
                label = "See also" if node.tagname == "seealso" else node.tagname.capitalize()
                title = nodes.title("", sphinx_translations(lang).gettext(label))
                node.replace_self(
                    nodes.admonition("", title, *node.children, classes=[node.tagname])
                )
