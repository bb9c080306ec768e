"""``benchpost import``."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

_NOTES_SHOWN = 40


def _refuse_wrong_folders(source: Path, dest: Path) -> None:
    from benchpost.importer.model import BLOG, Site
    from benchpost.importer.plan import find_sites

    if not find_sites(Site(source.resolve())) and not (source / BLOG).is_dir():
        message = (
            f"{source} has no _config.yml, hugo.toml, docusaurus.config.js, mkdocs.yml, "
            f"zensical.toml, conf.py with ABlog or {BLOG} folder."
        )
        if nearby := sorted(source.glob("*/_config.yml")):
            message += f" Did you mean {nearby[0].parent}?"
        raise click.BadParameter(message, param_hint="SRC")
    if dest.resolve().is_relative_to(source.resolve()):
        message = f"{dest} is inside SRC, which is never changed. Name a folder outside it."
        raise click.BadParameter(message, param_hint="DEST")
    if dest.is_dir() and any(dest.iterdir()):
        message = f"{dest} is not empty. Name a new or empty folder."
        raise click.BadParameter(message, param_hint="DEST")


@click.command("import")
@click.argument(
    "source", metavar="SRC", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.argument("dest", metavar="DEST", type=click.Path(file_okay=False, path_type=Path))
def command(source: Path, dest: Path) -> None:
    """Turn the site and GitHub posts in SRC into a new site in DEST.

    The site may be made with Jekyll, Hugo, Docusaurus, MkDocs or ABlog.
    """
    from benchpost.checks.findings import one_line
    from benchpost.importer import output, plan

    _refuse_wrong_folders(source, dest)
    site = plan.plan_import(source)
    output.write_site(site, dest.resolve())

    for note in site.notes[:_NOTES_SHOWN]:
        click.echo(one_line(str(note)))
    posts = sum(page.is_post for page in site.pages)
    counts = {"post": posts, "page": len(site.pages) - posts, "other file": len(site.assets)}
    written = ", ".join(f"{number} {name}{'s' * (number != 1)}" for name, number in counts.items())
    click.echo(f"Wrote {written} to {dest}.")
    if site.notes:
        click.echo(f"Left for you: {len(site.notes)}, listed in {dest / plan.REPORT}.")
    click.echo(f"Next: benchpost check {shlex.quote(str(dest))}")
