"""``{{ site.name }}`` and ``{{ page.name }}``, filled in before parsing so links can use them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from benchpost.markdown.tokens import report
from benchpost.util.problems import Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

VARIABLES = "benchpost_variables"
"""The key, in the parser's environment, of the mapping that holds ``site`` and ``page``."""

_VARIABLE = re.compile(r"(?<![\\$])\{\{-?\s*(?P<name>(?:site|page)(?:\.[\w-]+)+)\s*-?\}\}")
_CODE = r"(?<!`)(`++)(?:(?!\n\s*\n).)+?(?<!`)\1(?!`)|<(code|pre)\b.*?</\2>|<!--.*?-->"
_CODE_OR_VARIABLE = re.compile(f"{_CODE}|{_VARIABLE.pattern}", re.DOTALL)
_SUBSTITUTION = re.compile(r"(?<!\\)\{\{ *([\w-]+) *\}\}")
_CODE_OR_ADDRESS = re.compile(
    rf"""{_CODE}|(?:\]\(|^ *\[(?!\^)[^\]\n]+\]: *|\b(?:href|src)=["']|https?://)"""
    r"""(?P<address>(?:\{\{ *[\w-]+ *\}\}|[^\s)"'<>`])++)""",
    re.DOTALL | re.MULTILINE,
)


def substitute_in_address(address: str, substitutions: Mapping[str, object]) -> str:
    """Make MyST's substitutions in an address, where MyST does not."""

    def value_of(match: re.Match[str]) -> str:
        return " ".join(str(substitutions.get(match[1], match[0])).splitlines())

    return _SUBSTITUTION.sub(value_of, address)


def find_unfilled_variable(address: str) -> Problem | None:
    """A problem if an address still holds ``{{ … }}``, else None."""
    if not (left := re.search(r"\{\{.*?\}\}", _VARIABLE.sub("", address))):
        return None
    remedy = "define it in myst_substitutions, or write its value"
    return Problem(Kind.VARIABLE, f'"{left[0]}" is left in an address', remedy)


def substitute(state: StateCore) -> None:
    """Core rule: fill in the variables in the source text, outside code."""
    has_substitutions = state.md.options["myst_config"].substitutions
    if "{{" not in state.src or not (has_substitutions or _VARIABLE.search(state.src)):
        return
    blocks: list[Token] = []
    state.md.block.parse(state.src, state.md, {}, blocks)
    # Fences are skipped: a directive's body passes through this rule again if it is Markdown.
    code = [t.map for t in blocks if t.map and t.type in {"fence", "colon_fence", "code_block"}]
    lines = state.src.split("\n")
    start = 0
    for code_start, code_end in [*code, (len(lines), len(lines))]:
        if start < code_start:
            prose = "\n".join(lines[start:code_start])
            lines[start:code_start] = _filled(state, prose, start).split("\n")
        start = code_end
    state.src = "\n".join(lines)


def _filled(state: StateCore, text: str, first_line: int) -> str:
    def value_of(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        value = _look_up(state.env[VARIABLES], match["name"])
        if isinstance(value, Problem):
            report(state, value, first_line + text.count("\n", 0, match.start()))
            return match[0]
        # Lines keep their numbers.
        return " ".join(value.splitlines()) + "\n" * match[0].count("\n")

    def address_of(match: re.Match[str]) -> str:
        return substitute_in_address(match[0], substitutions) if match["address"] else match[0]

    text = _CODE_OR_VARIABLE.sub(value_of, text)
    substitutions = state.md.options["myst_config"].substitutions
    return _CODE_OR_ADDRESS.sub(address_of, text) if substitutions else text


def _look_up(value: object, name: str) -> str | Problem:
    home = "benchpost_site_variables" if name.startswith("site.") else "the front matter"
    for key in name.split("."):
        if not isinstance(value, Mapping) or key not in value:
            known = map(str, value) if isinstance(value, Mapping) else ()
            remedy = did_you_mean(key, known, f"define it in {home}")
            return Problem(Kind.VARIABLE, f"{name} is not defined", remedy)
        value = value[key]
    if isinstance(value, Mapping):
        return Problem(Kind.VARIABLE, f"{name} is a mapping, not text", "name one of its keys")
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
