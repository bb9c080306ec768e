"""``benchpost build``."""

from __future__ import annotations

from pathlib import Path

import click

from benchpost.cli.site import build_site, source_argument, strict_option, verbose_option


@click.command("build")
@source_argument
@strict_option
@verbose_option
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Processes to use. One is the default, as more seldom save time.",
)
@click.option("--into", type=click.Path(path_type=Path), hidden=True)  # For benchpost diff.
def command(source: Path, strict: bool, verbose: bool, jobs: int, into: Path | None) -> None:
    """Build the website into SRC/_build/html."""
    app = build_site(source, "html", strict=strict, verbose=verbose, jobs=jobs, into=into)
    raise SystemExit(app.statuscode)
