"""JSON, YAML and TOML that would not work if a reader copied it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.checks.characters import hidden_in_code
from benchpost.checks.places import first_line_of_code
from benchpost.checks.syntax import SampleError, json_sample, toml_sample, yaml_sample
from benchpost.checks.syntax.transcript import sample_in
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from sphinx.environment import BuildEnvironment

_LANGUAGES: dict[str, tuple[str, Callable[[str], None]]] = {
    "json": ("JSON", json_sample.validate),
    "jsonl": ("JSON", json_sample.validate),
    "jsonc": ("JSON", partial(json_sample.validate, allow_trailing_commas=True)),
    "yaml": ("YAML", yaml_sample.validate),
    "yml": ("YAML", yaml_sample.validate),
    "toml": ("TOML", toml_sample.validate),
}


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for block in doctree.findall(nodes.literal_block):
        language = str(block.get("fence_language") or block.get("language", "")).lower()
        # `literalinclude` sets "source", and may cut a file at any line.
        if language not in _LANGUAGES or block.get("source"):
            continue
        name, validate = _LANGUAGES[language]
        try:
            validate(sample_in(block.astext(), name))
        except SampleError as error:
            block["force"] = True  # Or the highlighter would warn of the same mistake.
            if any(map(hidden_in_code, block.astext().split("\n")[error.line - 1 : error.line])):
                continue  # The rule for invisible characters names the cause.
            line = first_line_of_code(block) + error.line - 1
            message = f"invalid {name}: {error.message}"
            yield Problem(Kind.INVALID_CODE, message, error.remedy, line), block
