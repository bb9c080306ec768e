"""``benchpost import``."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

_NOTES_SHOWN = 40


def _refuse_wrong_folders(source: Path, dest: Path, built: Path | None) -> None:
    from benchpost.importer.model import BLOG, Site
    from benchpost.importer.plan import find_sites

    if not (built or find_sites(Site(source.resolve())) or (source / BLOG).is_dir()):
        message = (
            f"{source} has no _config.yml, hugo.toml, docusaurus.config.js, mkdocs.yml, "
            f"zensical.toml, conf.py with ABlog or {BLOG} folder."
        )
        if nearby := sorted(source.glob("*/_config.yml")):
            message += f" Did you mean {nearby[0].parent}?"
        else:
            message += " For another generator, name the site that it built with --built."
        raise click.BadParameter(message, param_hint="SRC")
    if built and source.resolve().is_relative_to(built):
        message = f"{built} holds SRC. Name the folder that the old generator wrote."
        raise click.BadParameter(message, param_hint="--built")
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
@click.option(
    "--built",
    metavar="OLD_HTML",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The old site as its generator built it. It decides addresses, order and what is public.",
)
def command(source: Path, dest: Path, built: Path | None) -> None:
    """Turn the site and GitHub posts in SRC into a new site in DEST.

    The site may be made with Jekyll, Hugo, Docusaurus, MkDocs or ABlog. With --built, it may be
    any generator's Markdown, and the import ends with what changes for readers.
    """
    from benchpost.cli.diff import find_differences
    from benchpost.diff.report import FORMATS
    from benchpost.diff.sites import BuiltSite
    from benchpost.importer import output, plan
    from benchpost.util.console import one_line

    _refuse_wrong_folders(source, dest, built)
    site = plan.plan_import(source, BuiltSite(built) if built else None)
    output.write_site(site, dest.resolve())

    for note in site.notes[:_NOTES_SHOWN]:
        click.echo(one_line(str(note)))
    posts = sum(page.is_post for page in site.pages)
    counts = {"post": posts, "page": len(site.pages) - posts, "other file": len(site.assets)}
    written = ", ".join(f"{number} {name}{'s' * (number != 1)}" for name, number in counts.items())
    click.echo(f"Wrote {written} to {dest}.")
    if site.notes:
        click.echo(f"Left for you: {len(site.notes)}, listed in {dest / plan.REPORT}.")
    shown = shlex.quote(str(dest))
    if built:
        click.echo(f"\n{FORMATS['text'](find_differences(built, dest.resolve()))}")
    else:
        click.echo(
            "This import is unverified: it cannot report what it did not recognise. Build the old "
            f"site, and import again with --built OLD_HTML, or run: benchpost diff OLD_HTML {shown}"
        )
    click.echo(f"Next: benchpost check {shown}")
