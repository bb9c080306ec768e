"""Get ``metatags`` into the head under a theme that leaves them out, as Shibuya does."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA
from benchpost.core.builders import website_builder
from benchpost.core.compat import after_rendering

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

_META = re.compile(r'<meta\b[^<>]*?\b(?:name|property)="([^"]*)"[^<>]*>\n?')


def _complete_head(html: str, context: dict[str, Any]) -> str:
    """The theme's own tags win."""
    tags = str(context.get("metatags") or "").strip()
    head, end, rest = html.partition("</head>")
    if not end or tags in html:
        return html
    taken = set(_META.findall(head))
    missing = _META.sub(lambda tag: "" if tag[1] in taken else tag[0], tags)
    return f"{head}{missing}\n{end}{rest}"


def _install(app: Sphinx) -> None:
    if builder := website_builder(app):
        after_rendering(builder, _complete_head)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.connect("builder-inited", _install)
    return METADATA
