"""What every feature needs: settings, warnings, state, and the ledger of what is up to date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost import __version__

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

METADATA: ExtensionMetadata = {
    "version": __version__,
    "env_version": 1,
    "parallel_read_safe": True,
    "parallel_write_safe": True,
}


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.core import cache, images, ledger, nodes, pages, patching, settings, state

    for module in (state, patching, settings, nodes, cache, ledger, pages, images):
        module.register(app)
    return METADATA
