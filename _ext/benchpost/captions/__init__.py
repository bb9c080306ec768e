"""Adopt, number and cross-refer the captions of tables and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.captions.mentions import LinkMentions

    app.setup_extension("benchpost.captions.numbering")
    app.add_transform(LinkMentions)
    return METADATA
