"""``benchpost init``."""

from __future__ import annotations

import os
import re
import shlex
from datetime import date
from pathlib import Path

import click

from benchpost import starter
from benchpost.cli.check import BASELINE

_READ_THE_DOCS = ".readthedocs.yaml"
_READ_THE_DOCS_NAMES = (_READ_THE_DOCS, ".readthedocs.yml", "readthedocs.yaml", "readthedocs.yml")


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--title", help="The project's name. By default, the folder's.")
@click.option(
    "--github",
    is_flag=True,
    help="Add a workflow that publishes to GitHub Pages, and record today's problems as known.",
)
def command(folder: Path, title: str | None, github: bool) -> None:
    """Write a small working site into DIR. No file is overwritten."""
    root = folder.resolve()
    # Bytes that are not UTF-8 can reach us in a name, but cannot be written as text.
    project = " ".join((title or root.name).encode(errors="replace").decode().split()) or "Site"
    top = next((path for path in (root, *root.parents) if (path / ".git").exists()), root)
    in_repository = root.relative_to(top).as_posix()
    files = {**starter.settings(project), **starter.project_files(in_repository)}
    # Sample pages would be strays in a site that has a home page of its own.
    has_pages = any((root / name).exists() for name in ("index.md", "index.rst"))
    if not has_pages:
        files |= starter.pages(project, date.today())
    hosted = next((top / name for name in _READ_THE_DOCS_NAMES if (top / name).is_file()), None)
    if hosted and hosted != root / _READ_THE_DOCS:
        del files[_READ_THE_DOCS]
    kept = {name for name, text in sorted(files.items()) if not _create(folder / name, text)}
    notes = _notes(root, kept)
    if hosted and not _names_benchpost(hosted):
        requirements = (root / "requirements.txt").relative_to(top).as_posix()
        notes.append(
            f"Read the Docs goes on reading {hosted}. Make sure that it has "
            f'"- requirements: {requirements}" under python.install; the manual\'s page on '
            "publishing has the lines for post dates and the PDF."
        )
    elif not hosted and top != root and _READ_THE_DOCS not in kept:
        notes.append(f"for Read the Docs, move {_READ_THE_DOCS} to the top of the repository.")
    if github:
        for name, text in starter.github_files(in_repository).items():
            path = (folder if top == root else top) / name
            if not _create(path, text) and path.read_bytes() != text.encode():
                notes.append(
                    f"{path} is your own; to get Benchpost's, rename it and run this again."
                )
        notes += _prepare_for_pages(folder, has_pages)
    for note in notes:
        click.echo(f"Note: {note}")
    if os.name == "nt":  # It has no make.
        click.echo(f'Next: benchpost build "{folder}"')
    else:
        click.echo(f"Next: make -C {shlex.quote(str(folder))} html")


def _create(path: Path, text: str) -> bool:
    """Write a file unless it exists, and say which it was."""
    if os.path.lexists(path):
        click.echo(f"kept  {path}")
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    click.echo(f"wrote {path}")
    return True


def _names_benchpost(path: Path) -> bool:
    return path.is_file() and b"benchpost" in path.read_bytes()


def _prepare_for_pages(folder: Path, has_pages: bool) -> list[str]:
    """Record a site's problems, so that only new ones stop the workflow. Returns the notes."""
    from benchpost.checks import baseline
    from benchpost.checks.run import check_site

    root, path = folder.resolve(), folder / BASELINE
    notes = ['in the repository\'s settings, under Pages, set the source to "GitHub Actions".']
    if not re.search(rb"(?m)^\s*html_baseurl\b", (root / "conf.py").read_bytes()):
        notes.append("set html_baseurl in conf.py; feeds and the sitemap need the site's address.")
    if not has_pages or os.path.lexists(path):
        return notes
    if not _names_benchpost(root / "conf.py"):
        return [*notes, "then run 'benchpost check --update-baseline', to accept today's problems."]
    if problems := [finding for finding in check_site(root) if not finding.is_advice]:
        baseline.write(path, problems, root)
        click.echo(f"wrote {path}")
        notes.append(
            f"the problems that the site has today ({len(problems)}) will not stop the workflow. "
            "'benchpost check --no-baseline' lists them."
        )
    return notes


def _notes(root: Path, kept: set[str]) -> list[str]:
    def lacks_benchpost(name: str) -> bool:
        return name in kept and not _names_benchpost(root / name)

    origin = starter.installed_from()
    notes = []
    if lacks_benchpost("conf.py"):
        notes.append('add "benchpost" to extensions in conf.py.')
    if lacks_benchpost("Makefile"):
        notes.append("your Makefile does not run Benchpost; 'benchpost build' builds without it.")
    if not origin:
        notes.append("the installer kept no source for Benchpost; name one in requirements.txt.")
    elif lacks_benchpost("requirements.txt"):
        notes.append(f'add "benchpost[cjk] @ {origin}" to requirements.txt.')
    elif re.search(
        rb"(?m)^benchpost\S* @ (?:git\+)?file:", (root / "requirements.txt").read_bytes()
    ):
        notes.append(
            "requirements.txt takes Benchpost from this computer. "
            "To build elsewhere, as on GitHub or Read the Docs, give it a git URL."
        )
    return notes
