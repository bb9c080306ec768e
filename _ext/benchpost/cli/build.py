"""``benchpost build``."""

from __future__ import annotations

import io
import sys
from pathlib import Path

import click

from benchpost.cli.site import build_site, source_argument, strict_option
from benchpost.cli.unchanged import LastBuild


class _Echo(io.StringIO):
    """Keeps what it passes on to standard error."""

    def write(self, text: str) -> int:
        sys.stderr.write(text)
        return super().write(text)


@click.command("build")
@source_argument
@strict_option
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to use. By default, several when there are many pages to read and 4 cores.",
)
def command(source: Path, strict: bool, jobs: int | None) -> None:
    """Build the website into SRC/_build/html."""
    last = LastBuild(source)
    if (warnings := last.warnings_if_unchanged()) is not None:
        sys.stderr.write(warnings)
        click.echo(f"Nothing has changed. The HTML pages are in {source / '_build/html'}.")
        raise SystemExit(int(strict and bool(warnings)))
    heard = _Echo()
    app = build_site(source, "html", strict=strict, jobs=jobs, warnings=heard)
    last.remember(app, heard.getvalue())
    raise SystemExit(app.statuscode)
