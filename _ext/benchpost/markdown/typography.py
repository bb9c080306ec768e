"""Decide which quotes and dashes Sphinx converts when ``smartquotes`` is not set."""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.site.existing import is_existing_page

_FLAG = re.compile(r"(?<![^\s(\[\"'])--(?=[A-Za-z])")
_ESCAPED_HYPHENS = "\0-\0-"  # docutils marks an escaped character with a null.
_SEPARATOR = " -- "


class LimitSmartQuotes(SphinxTransform):
    """Keep smart quotes on an existing site's pages, and leave other pages as typed."""

    default_priority = pipeline.LIMIT_SMART_QUOTES

    def apply(self, **kwargs: object) -> None:
        env = self.env
        if is_set_by_user(self.config, "smartquotes"):
            return
        if not is_existing_page(env, env.docname):
            self.document.settings.smart_quotes = False
            self.restore_separators()
        elif env.doc2path(env.docname, base=False).suffix != ".rst":
            self.protect_flags()

    def restore_separators(self) -> None:
        """Convert the " -- " that Sphinx writes in parameter lists, as smart quotes would have."""
        for body in self.document.findall(nodes.field_body):
            for text in [text for text in body.findall(nodes.Text) if text == _SEPARATOR]:
                text.parent.replace(text, nodes.Text(" – "))

    def protect_flags(self) -> None:
        """Keep ``--flag`` from becoming ``–flag``."""
        for text in [text for text in self.document.findall(nodes.Text) if _FLAG.search(text)]:
            if isinstance(
                text.parent, nodes.paragraph | nodes.title | nodes.strong | nodes.emphasis
            ):
                text.parent.replace(text, nodes.Text(_FLAG.sub(_ESCAPED_HYPHENS, text)))
