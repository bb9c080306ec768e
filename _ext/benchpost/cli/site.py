"""What the commands that work on a site share."""

from __future__ import annotations

import gc
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from benchpost.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.application import Sphinx
    from sphinx.errors import SphinxError

# Forking and merging cost more than they save for fewer pages, and one core only merges.
_PAGES_WORTH_FORKING = 200
_CORES_WORTH_FORKING = 4
_MOST_JOBS = 8
_NO_HOME_PAGE = re.compile(r"master document \((.+)\)\. The master document must be within")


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


@contextmanager
def sphinx_session(source: Path) -> Iterator[None]:
    """Surrounds the life of a Sphinx application. What stops a build becomes an ``InputError``."""
    from sphinx.errors import SphinxError
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    try:
        with patch_docutils(source), docutils_namespace():
            yield
    except SphinxError as error:
        raise InputError(_fatal(error, source / "conf.py")) from error


def _fatal(error: SphinxError, conf: Path) -> Problem:
    text = str(error).strip()
    if missing := _NO_HOME_PAGE.search(text):
        remedy = f"write {Path(missing[1]).stem}.md, and keep it out of exclude_patterns"
        return Problem(Kind.SETTING, "the site has no home page", remedy, 1, conf)
    lines = re.findall(r'conf\.py"?, line (\d+)', text)
    message = f"the site cannot be built: {text.splitlines()[-1] if text else error.category}"
    remedy = "correct it, or run sphinx-build -T for the details"
    return Problem(Kind.SETTING, message.rstrip("."), remedy, int(lines[-1]) if lines else 1, conf)


def tune_collector() -> None:
    """Collect every few pages, while their objects are still in the processor's cache.

    Those that last are seldom revisited.
    """
    gc.set_threshold(10_000, 10, 100)


def build_site(
    source: Path,
    builder: str,
    *,
    strict: bool,
    jobs: int | None = 1,
    settings: Mapping[str, str] | None = None,
    warnings: TextIO | None = None,
) -> Sphinx:
    """Build into ``SRC/_build/<builder>``. With ``jobs=None`` it chooses how many."""
    tune_collector()
    from sphinx.application import Sphinx
    from sphinx.util.console import color_terminal, nocolor

    from benchpost.compat import settings_made_once

    if not color_terminal():
        nocolor()
    build = source / "_build"
    with sphinx_session(source), settings_made_once():
        app = Sphinx(
            source,
            source,
            build / builder,
            build / "doctrees",
            builder,
            dict(settings or {}),
            sys.stdout,
            warnings or sys.stderr,
            warningiserror=strict,
            parallel=jobs or 1,
        )
        if jobs is None:
            app.connect("env-before-read-docs", _fork_if_it_pays, priority=1000)
        gc.freeze()
        app.build()
    return app


def _fork_if_it_pays(app: Sphinx, env: object, docnames: list[str]) -> None:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    is_safe = all(e.parallel_read_safe and e.parallel_write_safe for e in app.extensions.values())
    if is_safe and cores >= _CORES_WORTH_FORKING and len(docnames) >= _PAGES_WORTH_FORKING:
        app.parallel = min(cores, _MOST_JOBS)
