"""The ``benchpost`` command. Exit status: 0 fine, 1 problems found, 2 wrong call."""

from __future__ import annotations

from importlib import import_module

import click

from benchpost import __version__
from benchpost.core.session import describe_os_error, escape_unprintable
from benchpost.util.problems import InputError

# Each module has a click command named ``command``, and is imported only when it is wanted.
_MODULES = {
    "init": "init",
    "new": "new",
    "build": "build",
    "serve": "serve",
    "pdf": "pdf",
    "check": "check",
    "results": "results",
    "diff": "diff",
    "news": "news",
    "import": "import_",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"{__name__}.{_MODULES[cmd_name]}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        escape_unprintable()
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(error.problem, err=True)
        except BrokenPipeError:
            raise  # Click ends quietly.
        except OSError as error:
            click.echo(describe_os_error(error), err=True)
        raise SystemExit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="benchpost")
def main() -> None:
    """Publish Markdown tutorials, posts, news and benchmarks as a website and a PDF."""
