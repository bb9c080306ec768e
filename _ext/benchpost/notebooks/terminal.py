"""Replay a program's output as a terminal would, to get the text that was left on the screen."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter

_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_TOKEN = re.compile(
    r"\x1b\[(?P<arguments>[0-?]*)[ -/]*(?P<command>[@-~])"
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]"  # Titles, links and modes.
    r"|(?P<text>[^\x00-\x08\x0a-\x1f\x7f]+)"
    r"|(?P<move>[\n\r\x08])"
)


@dataclass(frozen=True)
class Style:
    """The colours are names, such as "red", or ""."""

    colour: str = ""
    background: str = ""
    is_bold: bool = False


PLAIN = Style()


def replay(output: str) -> list[tuple[str, Style]]:
    """The final text, in runs of one style. Of a progress bar, only the last state remains."""
    if not _CONTROL.search(output):
        return [(output.rstrip("\n"), PLAIN)]
    screen = _Screen()
    for token in _TOKEN.finditer(output):
        if token["text"]:
            screen.write(token["text"])
        elif token["move"]:
            screen.move(token["move"])
        elif token["command"]:
            arguments = re.split("[;:]", token["arguments"])
            screen.obey(token["command"], [int(a[:4]) if a.isdigit() else 0 for a in arguments])
    return screen.runs()


@dataclass
class _Screen:
    lines: list[list[tuple[str, Style]]] = field(default_factory=lambda: [[]])
    row: int = 0
    column: int = 0
    style: Style = PLAIN

    def write(self, text: str) -> None:
        line = self.lines[self.row]
        line += [(" ", PLAIN)] * (self.column - len(line))
        line[self.column : self.column + len(text)] = [(one, self.style) for one in text]
        self.column += len(text)

    def move(self, character: str) -> None:
        self.column = max(0, self.column - 1) if character == "\b" else 0
        if character == "\n":
            self.row += 1
            if self.row == len(self.lines):
                self.lines.append([])

    def obey(self, command: str, arguments: list[int]) -> None:
        """Carry out those of ECMA-48's control sequences that colour or redraw lines."""
        match command, arguments[0]:
            case "m", _:
                self.style = _restyle(self.style, arguments)
            case "A", count:
                self.row = max(0, self.row - (count or 1))
            case "G", 0 | 1:
                self.column = 0
            case "K", 0:
                del self.lines[self.row][self.column :]
            case "K", 2:
                self.lines[self.row].clear()

    def runs(self) -> list[tuple[str, Style]]:
        cells = [cell for line in self.lines for cell in (*line, ("\n", PLAIN))]
        while cells and cells[-1][0].isspace():
            cells.pop()
        groups = groupby(cells, itemgetter(1))
        return [("".join(map(itemgetter(0), run)), style) for style, run in groups]


def _restyle(style: Style, arguments: list[int]) -> Style:
    codes = iter(arguments)
    for code in codes:
        layer, number = divmod(code, 10)
        if code == 0:
            style = PLAIN
        elif code in (1, 22):
            style = replace(style, is_bold=code == 1)
        elif layer in (3, 4, 9, 10):
            colour = _COLOURS[number] if number < len(_COLOURS) else ""
            if number == 8:  # An index into 256 colours, of which 16 have names; or else RGB.
                values = [next(codes, 0) for _ in range(1 if next(codes, 0) == 5 else 3)]
                colour = _COLOURS[values[0] % 8] if len(values) == 1 and values[0] < 16 else ""
            is_text = layer in (3, 9)
            style = replace(style, colour=colour) if is_text else replace(style, background=colour)
    return style
