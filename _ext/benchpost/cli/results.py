"""``benchpost results``."""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchpost.benchmarks import options as o
from benchpost.cli.formats import format_option, print_report

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_FLAGS = [option for option in o.TABLE_OPTIONS if option is not o.DATA]


def _table_options(function: Callable[..., None]) -> Callable[..., None]:
    """A flag for each option of ``{benchmark}`` that shapes the table."""
    for option in reversed(_FLAGS):
        text = f'{option.help}, as in "{option.example}".'
        flag = click.option(f"--{option.name}", multiple=True, metavar="TEXT", help=text)
        function = flag(function)
    return function


@click.command("results")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@format_option(
    ["text", "markdown", "json", "directive"],
    "'markdown' suits a pull request, and 'directive' is to paste into a page.",
)
@_table_options
def command(paths: tuple[str, ...], format_name: str, **flags: tuple[str, ...]) -> None:
    """Print result files as Benchpost understands them, and compare them with the first.

    Each PATH is a file, a folder or a pattern, perhaps followed by ' as NAME'.
    """
    from benchpost.benchmarks.present.report import FORMATS, make_report
    from benchpost.benchmarks.read.data import Project
    from benchpost.benchmarks.read.formats import READERS

    for name in (name for name, texts in flags.items() if len(texts) > 1):
        raise click.UsageError(f"--{name} is given twice. Join its values with a comma.")
    texts = {name: texts[0] for name, texts in flags.items() if texts}
    texts["data"] = ", ".join(map(_item, paths))
    options = o.Options().overridden({name: o.Value(text) for name, text in texts.items()})
    readers = _own_readers() if options[o.READER] not in ("", *READERS) else {}
    report = make_report(Project(readers=readers, conf_folder=Path.cwd()), options)
    print_report(FORMATS[format_name](report), format_name)
    for problem in report.warnings:
        click.echo(problem, err=True)
    raise SystemExit(1 if report.warnings else 0)


def _item(argument: str) -> str:
    """An argument as an item of ``:data:``."""
    path, word, name = argument.rpartition(" as ")
    if word and not Path(argument).exists():
        return f"{_item(path)} as {o.quote(name)}"
    return o.quote(argument) if word or "," in argument or '"' in argument else argument


def _own_readers() -> Mapping[str, object]:
    """Those of the ``conf.py`` in the current folder, which runs only if one is asked for."""
    if not Path("conf.py").is_file():
        return {}
    try:
        return dict(runpy.run_path(str(Path("conf.py").absolute())).get("benchpost_readers", {}))
    except Exception as failure:
        raise click.ClickException(f"conf.py fails with {failure!r}") from failure
