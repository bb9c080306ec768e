"""``benchpost init``."""

from __future__ import annotations

import os
import shlex
from datetime import date
from pathlib import Path

import click

from benchpost import starter


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--title", help="The project's name. By default, the folder's.")
def command(folder: Path, title: str | None) -> None:
    """Write a small working site into DIR. No file is overwritten."""
    root = folder.resolve()
    # Bytes that are not UTF-8 can reach us in a name, but cannot be written as text.
    project = " ".join((title or root.name).encode(errors="replace").decode().split()) or "Site"
    in_repository = _place_in_repository(root)
    files = {**starter.settings(project), **starter.project_files(in_repository)}
    # Sample pages would be strays in a site that has a home page of its own.
    if not any((root / name).exists() for name in ("index.md", "index.rst")):
        files |= starter.pages(project, date.today())
    kept = {name for name, text in files.items() if not _create(folder / name, text)}
    for name in sorted(files):
        click.echo(f"{'kept ' if name in kept else 'wrote'} {folder / name}")
    for note in _notes(root, kept, in_repository):
        click.echo(f"Note: {note}")
    if os.name == "nt":  # It has no make.
        click.echo(f'Next: benchpost build "{folder}"')
    else:
        click.echo(f"Next: make -C {shlex.quote(str(folder))} html")


def _place_in_repository(root: Path) -> str:
    """The site's path from the top of its repository, which Read the Docs needs."""
    top = next((path for path in (root, *root.parents) if (path / ".git").exists()), root)
    return root.relative_to(top).as_posix()


def _create(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return True


def _notes(root: Path, kept: set[str], in_repository: str) -> list[str]:
    def lacks_benchpost(name: str) -> bool:
        path = root / name
        return name in kept and not (path.is_file() and b"benchpost" in path.read_bytes())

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
    elif origin.removeprefix("git+").startswith("file:") and "requirements.txt" not in kept:
        notes.append(
            "requirements.txt takes Benchpost from this computer. "
            "To build elsewhere, as on Read the Docs, give it a git URL."
        )
    if in_repository != "." and ".readthedocs.yaml" not in kept:
        notes.append("for Read the Docs, move .readthedocs.yaml to the top of the repository.")
    return notes
