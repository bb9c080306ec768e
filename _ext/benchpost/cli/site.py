"""The arguments and the build function that several commands share."""

from __future__ import annotations

import gc
import io
import os
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchpost.cli.progress import brief_output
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
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Show all of Sphinx's output.")


class _CountedWarnings(io.StringIO):
    """Standard error, to which Sphinx writes each warning in one piece."""

    count = 0

    def write(self, text: str) -> int:
        self.count += bool(text.strip())
        return sys.stderr.write(text)


def _summary(app: Sphinx, warnings: int, seconds: float) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'' if number == 1 else 's'}"

    ending = f", with {counted(warnings, 'warning')}." if warnings else "."
    if app.statuscode:
        return f"The build failed{ending}"
    pages, folder = counted(len(app.env.all_docs), "page"), os.path.relpath(app.outdir)
    return f"Built {pages} into {folder} in {seconds:.1f} s{ending}"


def build_site(
    source: Path,
    builder: str,
    *,
    strict: bool,
    verbose: bool,
    jobs: int = 1,
    settings: Mapping[str, str] | None = None,
    into: Path | None = None,
) -> Sphinx:
    """Build into ``SRC/_build/<builder>``, or with ``into`` in place of ``SRC/_build``."""
    gc.set_threshold(0)  # Imports and the loaded cache leave no garbage to find.
    from sphinx.application import Sphinx
    from sphinx.util.console import color_terminal, nocolor

    if not color_terminal():
        nocolor()
    build = into or source / "_build"
    started, warnings = time.monotonic(), _CountedWarnings()
    with sphinx_session(source), nullcontext(sys.stdout) if verbose else brief_output() as status:
        app = Sphinx(
            source,
            source,
            build / builder,
            build / "doctrees",
            builder,
            dict(settings or {}),
            status,
            warnings,
            warningiserror=strict,
            parallel=jobs,
        )
        gc.freeze()
        tune_collector()
        app.build()
    if not verbose:
        click.echo(_summary(app, warnings.count, time.monotonic() - started))
    if "mmdr" not in sys.modules:  # It would report its frozen objects as leaks.
        gc.freeze()  # Skips a slow garbage collection at exit.
    return app
