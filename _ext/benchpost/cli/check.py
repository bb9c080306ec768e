"""``benchpost check``."""

from __future__ import annotations

from pathlib import Path

import click

from benchpost.checks.findings import FORMATS
from benchpost.cli.formats import format_option, print_report
from benchpost.cli.site import source_argument
from benchpost.util.console import shown_path

BASELINE = "check-baseline.json"


@click.command("check")
@source_argument
@format_option(FORMATS, "How to print the problems. 'github' annotates a pull request.")
@click.option(
    "--baseline",
    "baseline_path",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help=f"The file of known problems, which do not fail.  [default: SRC/{BASELINE}]",
)
@click.option("--update-baseline", is_flag=True, help="Record today's problems as known.")
@click.option("--no-baseline", is_flag=True, help="Report known problems too.")
@click.option(
    "--old-urls",
    "url_lists",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A sitemap, or one address on each line. Report those that the site no longer serves.",
)
def command(
    source: Path,
    format_name: str,
    baseline_path: Path | None,
    update_baseline: bool,
    no_baseline: bool,
    url_lists: tuple[Path, ...],
) -> None:
    """Look for mistakes, offline. Exit with 1 if there are any."""
    from benchpost.checks import baseline, old_urls
    from benchpost.checks.run import check_site

    if no_baseline and (baseline_path or update_baseline):
        raise click.UsageError("--no-baseline does not go with the other baseline options.")
    if baseline_path and not update_baseline and not baseline_path.exists():
        raise click.UsageError(f"{baseline_path} does not exist. Add --update-baseline to make it.")
    path = baseline_path or source / BASELINE
    known = baseline.read(path) if path.exists() and not (no_baseline or update_baseline) else []

    findings = check_site(source, [url for listed in url_lists for url in old_urls.read(listed)])
    if update_baseline:
        baseline.write(path, findings, source)
        known = baseline.read(path)
    new, fixed = baseline.subtract(findings, known, source)

    print_report(FORMATS[format_name](new), format_name)
    advice = sum(finding.is_advice for finding in new)
    problems = len(new) - advice
    summary = [f"{problems or 'No'} {'new ' * bool(known)}problem{'s' * (problems != 1)}"]
    if advice:
        summary.append(f"{advice} piece{'s' * (advice != 1)} of advice")
    if known:
        summary.append(f"{len(known) - fixed} known in {shown_path(path)}")
    if fixed:
        summary.append(f"{fixed} fixed, which --update-baseline removes from it")
    click.echo(f"{'; '.join(summary)}.", err=True)
    raise SystemExit(1 if problems else 0)
