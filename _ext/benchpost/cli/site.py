"""What the commands that work on a site share."""

from __future__ import annotations

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchpost.core import pipeline
from benchpost.core.session import sphinx_session, tune_collector

if TYPE_CHECKING:
    from collections.abc import Mapping

    from sphinx.application import Sphinx

# Forking and merging cost more than they save for fewer pages, and one core only merges.
_PAGES_WORTH_FORKING = 200
_CORES_WORTH_FORKING = 4
_MOST_JOBS = 8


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
    jobs: int | None = 1,
    settings: Mapping[str, str] | None = None,
) -> Sphinx:
    """Build into ``SRC/_build/<builder>``. With ``jobs=None`` it chooses how many."""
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
            parallel=jobs or 1,
        )
        if jobs is None:
            pipeline.CHOOSE_JOBS.connect(app, _fork_if_it_pays)
        gc.freeze()
        tune_collector()
        app.build()
    if "mmdr" not in sys.modules:  # It would report its frozen objects as leaks.
        gc.freeze()  # Or Python takes the whole site apart on its way out.
    return app


def _fork_if_it_pays(app: Sphinx, env: object, docnames: list[str]) -> None:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    is_safe = all(e.parallel_read_safe and e.parallel_write_safe for e in app.extensions.values())
    if is_safe and cores >= _CORES_WORTH_FORKING and len(docnames) >= _PAGES_WORTH_FORKING:
        app.parallel = min(cores, _MOST_JOBS)
