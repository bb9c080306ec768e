"""``benchpost news``."""

from __future__ import annotations

import difflib
import io
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from benchpost.cli.site import source_argument
from benchpost.core.session import sphinx_session
from benchpost.util.files import write_atomically
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.news.readme.markers import Readme


@click.group("news")
def command() -> None:
    """Keep the README's news in step with the site."""


@command.command()
@source_argument
@click.option("--check", is_flag=True, help="Write nothing; show the difference and exit with 1.")
def sync(source: Path, check: bool) -> None:
    """Rewrite the news between the markers in README.md."""
    from benchpost.news import gather
    from benchpost.news.readme.sync import synced_text
    from benchpost.site.survey import survey

    readme = _readme(source)
    with _read_site(source) as env:
        if problems := gather.problems(env):
            click.echo("\n".join(map(str, problems)), err=True)
            raise SystemExit(1)
        for problem in survey(env).problems:  # Such as a post that is listed last, undated.
            click.echo(problem, err=True)
        text = synced_text(env, readme)
    if text == readme.text:
        click.echo(f"{readme.path} is up to date.")
    elif check:
        click.echo(_difference(readme, text))
        click.echo(f"{readme.path} is stale; run 'benchpost news sync'.")
        raise SystemExit(1)
    elif readme.path.read_bytes() != readme.text.encode(readme.encoding):
        problem = Problem(Kind.README, "it changed meanwhile", "run this again", 1, readme.path)
        raise InputError(problem)
    else:
        write_atomically(readme.path, text.encode(readme.encoding))
        click.echo(f"Updated {readme.path}.")


def _readme(source: Path) -> Readme:
    from benchpost.news.readme.markers import END, START, find_readme, readme_paths

    if readme := find_readme(source):
        return readme
    path = next(readme_paths(source), None)
    message = "there are no news markers" if path else "there is no such file"
    remedy = f"add the lines {START} and {END} where the news belongs"
    raise InputError(Problem(Kind.README, message, remedy, 1, path or source / "README.md"))


@contextmanager
def _read_site(source: Path) -> Iterator[BuildEnvironment]:
    """Read the pages as a build would, reusing the cache of an earlier build if there is one."""
    from sphinx.application import Sphinx

    with TemporaryDirectory() as scratch, sphinx_session(source):
        build = source / "_build" if (source / "_build/doctrees").is_dir() else Path(scratch)
        folders = (source, source, build / "dummy", build / "doctrees")
        published = {"benchpost_preview": False}
        app = Sphinx(*folders, "dummy", published, status=None, warning=io.StringIO())
        if "benchpost.news" not in app.extensions:
            message, remedy = "the site has no news", 'add "benchpost" to extensions'
            raise InputError(Problem(Kind.SETTING, message, remedy, 1, source / "conf.py"))
        app.build(filenames=[app.env.doc2path(app.config.root_doc)])
        yield app.env


def _difference(readme: Readme, text: str) -> str:
    name = readme.path.name
    old, new = readme.text.splitlines(), text.splitlines()
    lines = difflib.unified_diff(old, new, name, f"{name} (synced)", lineterm="")
    return "\n".join(lines) or "Only the line endings between the markers differ."
