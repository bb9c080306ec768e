"""Optional patches that make a build faster or smaller, and change no byte of its output.

They rely on other packages' private names. So each is imported only when it is wanted, and is
skipped on a version that it was not tested with. Each saves memory, or at least about 2% of the
instructions of a build. ``benchpost_speedups = False`` turns them all off.
"""

from __future__ import annotations

import sys
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from sphinx.util.logging import getLogger

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

logger = getLogger(__name__)

TESTED_VERSIONS = {
    "docutils": ("0.22", "0.23"),
    "myst_parser": ("5.2",),
    "sphinx": ("9.0", "9.1", "9.2"),
    "sphinx_design": ("0.8",),
}
"""Before adding one, compare the patched code with the last, and run ``tests/core/speed`` on it."""

PATCHES = {
    "document:index_nodes": ("docutils", "sphinx"),
    "memory:free_doctrees": ("sphinx",),
    "redundant:cache_asset_tags": ("sphinx",),
    "redundant:cache_formatters": ("sphinx",),
    "redundant:cache_parser_settings": ("docutils", "myst_parser", "sphinx"),
    "redundant:cache_templates": ("sphinx",),
    "redundant:skip_debug_messages": ("sphinx",),
    "redundant:skip_design_transforms": ("sphinx_design",),
    "visitors:cache_dispatch": ("docutils", "sphinx"),
}
"""Each patch's function in this package, and the libraries whose internals it relies on."""


def _untested(libraries: tuple[str, ...]) -> list[str]:
    """Those of the libraries that are not at a tested version, each with its version."""
    versions = {name: str(getattr(sys.modules[name], "__version__", "?")) for name in libraries}
    return [
        f"{name} {version}"
        for name, version in versions.items()
        if ".".join(version.split(".")[:2]) not in TESTED_VERSIONS[name]
    ]


def _install(app: Sphinx) -> None:
    if not app.config.benchpost_speedups:
        return
    for name, libraries in PATCHES.items():
        if not all(library in sys.modules for library in libraries):
            continue  # This site does not use what the patch speeds up.
        if untested := _untested(libraries):
            logger.info(
                "Skipping the speed patch %s: not tested with %s", name, ", ".join(untested)
            )
            continue
        try:
            resolve_name(f"{__name__}.{name}")(app)
        except (ImportError, AttributeError) as error:
            logger.info("Skipping the speed patch %s: %s", name, error)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.PATCH_BUILDER.connect(app, _install)
    return METADATA
