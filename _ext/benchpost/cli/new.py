"""``benchpost new``."""

from __future__ import annotations

import os
import unicodedata
from datetime import UTC, date, datetime
from itertools import groupby
from pathlib import Path

import click

from benchpost.cli.site import source_argument
from benchpost.util.docnames import is_folder_page
from benchpost.util.problems import InputError, Kind, Problem

_MAX_NAME_CHARACTERS = 60  # Of up to four bytes each, within the 255 that a file name may have.
_BODIES = {
    "post": "Start with the result. The first paragraph is the summary in listings and feeds.\n",
    "tutorial": "Say what the reader will have made by the end.\n\n## First step\n",
}


@click.command("new")
@click.argument("kind", type=click.Choice(list(_BODIES)))
@click.argument("title")
@source_argument
@click.option("--author", "authors", multiple=True, help="A post's author. Repeat it for more.")
@click.option("--tag", "tags", multiple=True, help="A post's tag. Repeat it for more.")
@click.option("--draft", is_flag=True, help="Keep the page out of the published site.")
def command(
    kind: str, title: str, source: Path, authors: list[str], tags: list[str], draft: bool
) -> None:
    """Start a post, dated today, or a tutorial, and print its path."""
    import yaml

    if kind != "post" and (authors or tags):
        raise click.UsageError("--author and --tag are for posts.")
    folder = source / (_blog_folder(source) if kind == "post" else "tutorials")
    path = _unused_path(folder, _file_stem(title, kind))
    fields = {
        "title": " ".join(title.split()),
        "date": _today() if kind == "post" else None,
        "authors": list(authors),
        "tags": list(tags),
        "draft": draft,
    }
    fields = {key: value for key, value in fields.items() if value}
    header = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1000)
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(f"---\n{header}---\n\n{_BODIES[kind]}")
    click.echo(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _today() -> date:
    """Today, unless that is still tomorrow in UTC, where the post would be withheld."""
    return min(date.today(), datetime.now(UTC).date())


def _file_stem(title: str, kind: str) -> str:
    """The title's words, in any script, joined by hyphens."""
    text = unicodedata.normalize("NFKC", title).lower().replace("'", "").replace("’", "")
    runs = groupby(text, lambda character: unicodedata.category(character)[0] in "LMN")
    stem = "-".join("".join(run) for is_word, run in runs if is_word)
    if not any(map(str.isalnum, stem)):
        raise click.BadParameter("it needs a letter or a digit.", param_hint="TITLE")
    if len(stem) > _MAX_NAME_CHARACTERS:
        stem = stem[:_MAX_NAME_CHARACTERS].rsplit("-", 1)[0]
    return f"{stem}-{kind}" if is_folder_page(stem) else stem


def _unused_path(folder: Path, stem: str) -> Path:
    for name in (f"{stem}.md", f"{stem}.rst", f"{stem}/README.md", f"{stem}/index.md"):
        if os.path.lexists(folder / name):
            raise click.ClickException(f"{folder / name} exists; edit it, or use another title.")
    return folder / f"{stem}.md"


def _blog_folder(source: Path) -> str:
    from sphinx.config import eval_config_file
    from sphinx.errors import ConfigError
    from sphinx.util.tags import Tags

    conf = source / "conf.py"
    try:
        folders = eval_config_file(conf, Tags()).get("benchpost_blog_dirs", ["blogs"])
    except ConfigError as error:
        message = f"cannot run the file ({str(error).strip().splitlines()[-1]})"
        raise InputError(Problem(Kind.SETTING, message, "correct it", path=conf)) from error
    match folders:
        case [str(first), *_] if ".." not in Path(first).parts:
            return first.strip("/")
    message = f"benchpost_blog_dirs is {folders!r}"
    raise InputError(Problem(Kind.SETTING, message, "list a folder of the site", path=conf))
