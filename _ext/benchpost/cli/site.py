"""The arguments and the build function that several commands share."""

from __future__ import annotations

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchpost.core.session import sphinx_session, tune_collector

if TYPE_CHECKING:
    from collections.abc import Mapping

    from sphinx.application import Sphinx


def _require_site(ctx: click.Context, param: click.Parameter, source: Path) -> Path:
    if not (source / "conf.py").is_file():
        remedy = "Name a site's folder, or make one with 'benchpost init'."
        raise click.BadParameter(f"{source} has no conf.py. {remedy}")
    return source


source_argument = click.argument(
    "source",
    metavar="[SRC]",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    callback=_require_site,
)

strict_option = click.option("-W", "--strict", is_flag=True, help="Exit with 1 on any warning.")


def build_site(
    source: Path,
    builder: str,
    *,
    strict: bool,
    jobs: int = 1,
    settings: Mapping[str, str] | None = None,
) -> Sphinx:
    """Build into ``SRC/_build/<builder>``."""
    gc.set_threshold(0)  # Imports and the loaded cache leave no garbage to find.
    from sphinx.application import Sphinx
    from sphinx.util.console import color_terminal, nocolor

    if not color_terminal():
        nocolor()
    build = source / "_build"
    with sphinx_session(source):
        app = Sphinx(
            source,
            source,
            build / builder,
            build / "doctrees",
            builder,
            dict(settings or {}),
            sys.stdout,
            sys.stderr,
            warningiserror=strict,
            parallel=jobs,
        )
        gc.freeze()
        tune_collector()
        app.build()
    if "mmdr" not in sys.modules:  # It would report its frozen objects as leaks.
        gc.freeze()  # Skips a slow garbage collection at exit.
    return app
