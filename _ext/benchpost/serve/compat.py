"""The preview's uses of private names. ``tests/serve/test_early.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from sphinx.builders.html import StandaloneHTMLBuilder


def divert_pages(builder: StandaloneHTMLBuilder, folder: Path) -> None:
    """Write pages and their sources elsewhere.

    ``outdir`` itself has to stay, because the checksums of styles and scripts are read from it.
    """
    usual = builder.get_output_path

    def diverted(page_name: str) -> Path:
        return folder / usual(page_name).relative_to(builder.outdir)

    builder.get_output_path = diverted  # type: ignore[method-assign]
    builder._sources_dir = folder / "_sources"
