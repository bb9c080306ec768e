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
    from benchpost.core import cache, ledger, nodes, pages, patching, pictures, settings, state

    for module in (state, patching, settings, nodes, cache, ledger, pages, pictures):
        module.register(app)
    return METADATA
