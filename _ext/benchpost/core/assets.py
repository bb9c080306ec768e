"""Styles, scripts and templates: ship a part's own, and notice when any of them changes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.base.files import digest_of
from benchpost.core import pipeline
from benchpost.core.ledger import PAGE_INPUTS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.config import Config


def add_static_folder(app: Sphinx, folder: Path) -> None:
    """Copy a folder into ``_static``, and load its top-level CSS and scripts on every page."""

    def add_path(app: Sphinx, config: Config) -> None:
        # First, so that a user's file of the same name wins.
        config.html_static_path = [str(folder), *config.html_static_path]

    pipeline.CONFIGURE.connect(app, add_path)
    for path in sorted(folder.glob("*.css")):
        app.add_css_file(path.name)
    for path in sorted(folder.glob("*.js")):
        app.add_js_file(path.name, loading_method="defer")


def _files_in(app: Sphinx, entries: list[str]) -> Iterator[tuple[str, Path]]:
    """The files of a path setting, each with its name below its entry."""
    for entry in entries:
        top = Path(app.confdir, entry)
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if path.is_file():
                yield path.relative_to(top).as_posix() if path != top else path.name, path


def _what_every_page_loads(app: Sphinx) -> dict[str, str]:
    """Pages name styles and scripts by checksum. Sphinx also misses a removed template."""
    if app.builder.format != "html":
        return {}
    static = _files_in(app, app.config.html_static_path)
    used = [(name, path) for name, path in static if path.suffix in {".css", ".js"}]
    used += _files_in(app, app.config.templates_path)
    stamps = [(name, path.stat().st_mtime_ns, path.stat().st_size) for name, path in used]
    return dict.fromkeys(app.env.all_docs, digest_of(stamps))


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _what_every_page_loads)
