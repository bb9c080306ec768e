"""``benchpost build``."""

from __future__ import annotations

from pathlib import Path

import click

from benchpost.cli.site import run_sphinx, source_argument, strict_option


@click.command("build")
@source_argument
@strict_option
def command(source: Path, strict: bool) -> None:
    """Build the website into SRC/_build/html."""
    raise SystemExit(run_sphinx(source, "html", strict=strict))
