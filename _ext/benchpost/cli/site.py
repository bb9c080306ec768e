"""What the commands that work on a site share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from collections.abc import Sequence


def _require_site(ctx: click.Context, param: click.Parameter, source: Path) -> Path:
    if not (source / "conf.py").is_file():
        message = (
            f"{source} has no conf.py. Name a site's folder, or make one with 'benchpost init'."
        )
        raise click.BadParameter(message)
    return source


source_argument = click.argument(
    "source",
    metavar="[SRC]",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    callback=_require_site,
)

strict_option = click.option("-W", "--strict", is_flag=True, help="Exit with 1 on any warning.")


def run_sphinx(source: Path, builder: str, *, strict: bool, options: Sequence[str] = ()) -> int:
    """Build into ``SRC/_build/<builder>``, and return the exit status."""
    from sphinx.cmd.build import build_main

    build = source / "_build"
    arguments = ["-b", builder, "-d", str(build / "doctrees"), *options]
    arguments += ["--fail-on-warning"] if strict else []
    return min(build_main([*arguments, str(source), str(build / builder)]), 1)
