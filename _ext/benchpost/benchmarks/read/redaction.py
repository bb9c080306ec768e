"""Hide what a result file says of its author's machine: home folders and environment variables."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Cell, Table

_HOME = "~"
_USER = r"""[^\s/\\'",:;|&()]+"""
_HOME_FOLDER = re.compile(
    rf"""(?P<address>\bhttps?://\S+)
    | \b[A-Za-z]:[\\/]+(?i:users)[\\/]+(?:{_USER}(?:\ {_USER}){{1,2}}(?=[\\/])|{_USER})
    | (?:(?<![\w.~])(?:/[\w.-]+){{0,4}}?)?/(?:homes?\d*|Users)/{_USER}
    | (?<![\w.~])/(?:root(?![\w.-])|users/[a-z][\w.-]*(?=/))
    | __(?:home|Users)__[^\s/]+?(?=__|/|$)  # A path as lm-eval writes it in a folder's name.
    """,
    re.VERBOSE,
)
_VALUE = r"""(?:"[^"]*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;&|])+"""
_ASSIGNMENT = re.compile(
    rf"""(?P<quote>["'])?(?<![\w/.-])(?P<name>[A-Za-z_]\w*)=(?P<value>{_VALUE})""", re.ASCII
)
# A shell takes any name for a variable here, if a program follows.
_COMMAND_START = re.compile(
    r"""(?:^|[;&|(]|\s-c|\b(?:env|export|set|sudo|time)|\s-[ex]|\s--env=?|\$env:)\s*["']?$"""
)
_PROGRAM = re.compile(rf"(?:\s+\w+={_VALUE})*+(?:\s+[\w./~$\"']|\s*[;&|])")
_SHORT_NUMBERS = re.compile(r"""["']?-?\d{1,5}(?:\.\d{1,4})?(?:,\d{1,2}){0,15}["')]*""")


@dataclass(frozen=True)
class _Secret:
    start: int
    end: int
    name: str
    """The variable, or ``~`` for a home folder."""


def redact(table: Table) -> Table:
    """The table without private text, and with a notice of each thing that was hidden.

    Different values of one variable get numbers, so that their rows stay apart.
    """
    secrets: dict[str, list[_Secret]] = {}
    values: dict[str, dict[str, int]] = defaultdict(dict)
    notes: dict[str, None] = {}
    for text, path in _texts(table):
        if text not in secrets:
            secrets[text] = _secrets_in(text)
        for secret in secrets[text]:
            numbers = values[secret.name]
            numbers.setdefault(text[secret.start : secret.end], len(numbers) + 1)
            what = "a home folder" if secret.name == _HOME else f"the value of {secret.name}"
            notes[f"hid {what} in {path.name if path else 'the results'}"] = None
    if not notes:
        return table

    def public(text: str) -> str:
        for secret in reversed(secrets.get(text, ())):
            numbers = values[secret.name]
            number = numbers[text[secret.start : secret.end]] if len(numbers) > 1 else ""
            mark = _HOME if secret.name == _HOME else "…"
            text = f"{text[: secret.start]}{mark}{number}{text[secret.end :]}"
        return text

    def public_cell(cell: Cell) -> Cell:
        if not secrets[cell.text]:
            return cell
        return replace(cell, text=public(cell.text), former_text="", private_text=cell.text)

    columns = (
        replace(
            column,
            name=public(column.name),
            heading=column.heading and public_cell(column.heading),
            cells=tuple(map(public_cell, column.cells)),
        )
        for column in table.columns
    )
    provenance = {key: public(text) for key, text in table.provenance.items()}
    notices = (*map(public, table.notices), *notes)
    table = replace(table, provenance=provenance, notices=notices, mismatch=public(table.mismatch))
    return table.with_columns(columns)


def forget_private_text(table: Table) -> Table:
    """Drop the text by which options may name a redacted row, as the table will be cached."""

    def forget(cell: Cell) -> Cell:
        return replace(cell, private_text="") if cell.private_text else cell

    return table.with_columns(
        replace(c, cells=tuple(map(forget, c.cells)), heading=c.heading and forget(c.heading))
        for c in table.columns
    )


def _texts(table: Table) -> Iterator[tuple[str, Path | None]]:
    paths = {cell.path for column in table.columns for cell in column.cells} - {None}
    only = paths.pop() if len(paths) == 1 else None
    for column in table.columns:
        yield column.name, only
        for cell in (*column.cells, *filter(None, [column.heading])):
            yield cell.text, cell.path or only
    for text in (*table.provenance.values(), table.mismatch, *table.notices):
        yield text, only


def _secrets_in(text: str) -> list[_Secret]:
    found = list(_variables(text)) if "=" in text else []
    for start, end in _home_folders(text):
        if not any(start < other.end and other.start < end for other in found):
            found.append(_Secret(start, end, _HOME))
    return sorted(found, key=lambda secret: secret.start)


def _home_folders(text: str) -> Iterator[tuple[int, int]]:
    if "/" not in text and "\\" not in text and "__" not in text:
        return
    yield from (match.span() for match in _HOME_FOLDER.finditer(text) if not match["address"])
    own = Path("~").expanduser()  # On a cluster, it may be anywhere.
    if len(own.parts) > 1:
        pattern = rf"(?<![\w.]){re.escape(str(own))}(?![\w.-])"
        yield from (match.span() for match in re.finditer(pattern, text))


def _variables(text: str) -> Iterator[_Secret]:
    """Assignments to a name in capitals, and any that a shell would put in the environment."""
    at, previous_end = 0, None
    while match := _ASSIGNMENT.search(text, at):
        name, (start, end) = match["name"], match.span("value")
        follows_one = previous_end is not None and not text[previous_end : match.start()].strip()
        before = text[max(0, match.start("name") - 20) : match.start("name")]
        is_leading = follows_one or bool(_COMMAND_START.search(before))
        is_capitals = name.isupper() and len(name) > 1
        if not is_capitals and not (is_leading and _PROGRAM.match(text, end)):
            at = start  # As in --export=TOKEN=value.
            continue
        if not _SHORT_NUMBERS.fullmatch(match["value"]):
            if match["quote"]:  # In "NAME=a b", the value may run to the closing quote.
                closing = text.find(match["quote"], start)
                end = closing if closing > start else end
            yield _Secret(start, end, name)
        at = previous_end = end
