"""The ``--format`` option of the commands that print a report."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from click.decorators import FC

_FOR_PEOPLE = "text"


def format_option(names: Iterable[str], description: str) -> Callable[[FC], FC]:
    """The option, whose value the command gets as ``format_name``."""
    return click.option(
        "--format",
        "format_name",
        type=click.Choice(list(names)),
        default=_FOR_PEOPLE,
        show_default=True,
        help=description,
    )


def print_report(text: str, format_name: str) -> None:
    """Programs read all formats but text, as UTF-8 whatever the console's encoding."""
    is_text = format_name == _FOR_PEOPLE
    click.echo(text if is_text else text.encode(errors="backslashreplace"), nl=False)
