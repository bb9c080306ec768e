"""Reference lists for Benchpost's own manual, made from the code. Not part of the package."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from benchpost.benchmarks.options import OPTIONS
from benchpost.cli import main
from benchpost.core.settings import SETTINGS
from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def _settings() -> Iterator[str]:
    for setting in SETTINGS:
        default = repr(setting.default).replace("'", '"')
        yield f"`{setting.name} = {default}`\n: {setting.help}\n"


def _warnings() -> Iterator[str]:
    yield "| Kind | Meaning |\n|---|---|"
    yield from (f"| `{kind.code}` | {kind.value} |" for kind in Kind)


def _commands(parent: click.Context | None = None) -> Iterator[str]:
    parent = parent or click.Context(main, info_name="benchpost")
    assert isinstance(parent.command, click.Group)
    for name in parent.command.list_commands(parent):
        command = parent.command.get_command(parent, name)
        assert command is not None
        context = click.Context(command, parent, info_name=name)
        if isinstance(command, click.Group):
            yield from _commands(context)
            continue
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
        yield f"## {context.command_path}\n\n```text\n{usage}\n```\n"
        yield " ".join((command.help or "").split()) + "\n"
        for flags, text in filter(None, (p.get_help_record(context) for p in command.params)):
            if text:
                yield f"`{flags}`\n: {text}\n"


def _benchmark_options() -> Iterator[str]:
    yield "| Option | Example | Effect |\n|---|---|---|"
    yield from (f"| `{x.name}` | `{x.example}` | {x.help} |" for x in OPTIONS.values())


_LISTS = {
    "settings": _settings,
    "warnings": _warnings,
    "commands": _commands,
    "benchmark-options": _benchmark_options,
}


class Reference(SphinxDirective):
    """``{reference} settings``, or another of ``_LISTS``."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        lines = _LISTS[directives.choice(self.arguments[0], tuple(_LISTS))]()
        return self.parse_text_to_nodes("\n".join(lines), allow_section_headings=True)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("reference", Reference)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
