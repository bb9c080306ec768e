"""Find a site's README and the news blocks in it, and replace their content."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from pathlib import Path

START = "<!-- news:start -->"
END = "<!-- news:end -->"

_MARKER_OR_CODE = re.compile(
    r"(?<!`)(`++).{1,200}?\1|<!--[ \t]*news:(?P<name>start|end)\b(?P<options>.{0,1000}?)-->"
)
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")


MAX_MEGABYTES = 5

_NAMES = ("readme.md", "readme.markdown")
# These codecs keep the byte order mark as a character, and so write it again.
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Block:
    """The text between two markers, by its offsets, with the style of the first marker's line."""

    options: str
    line: int
    start: int
    end: int
    indent: str
    newline: str


def find_blocks(text: str) -> list[Block]:
    """The blocks in order; raises ``InputError`` if a marker has no partner."""
    blocks: list[Block] = []
    opened: Block | None = None
    for name, marker in _markers(text):
        if name == "start" and opened:
            break
        if name == "start":
            opened = marker
        elif opened:
            blocks.append(replace(opened, end=marker.end))
            opened = None
        else:
            raise _unpaired("news:end", f"add {START} above it", marker.line)
    if opened:
        raise _unpaired("news:start", f"add {END} where its list ends", opened.line)
    return blocks


def fill_blocks(text: str, blocks: list[Block], lines_for: Callable[[Block], list[str]]) -> str:
    """The text with each block's content replaced, and nothing else."""
    parts, position = [], 0
    for block in blocks:
        lines = [line and block.indent + line for line in lines_for(block)]
        # Blank lines keep the list apart from any HTML around the markers.
        content = ["", "", *lines, "", block.indent] if lines else ["", block.indent]
        parts += [text[position : block.start], block.newline.join(content)]
        position = block.end
    return "".join([*parts, text[position:]])


def _unpaired(name: str, remedy: str, line: int) -> InputError:
    return InputError(Problem(Kind.README, f"the marker {name} has no partner", remedy, line))


def _markers(text: str) -> Iterator[tuple[str, Block]]:
    """Markers outside code, so that a README may also write about them."""
    code = _code_lines(text) if "news:" in text else set()
    newline = "\n"
    for index, line in enumerate(_LINE.finditer(text)):
        newline = line[2] or newline
        if index in code or "news:" not in line[1]:
            continue
        spaces = len(line[1]) - len(line[1].lstrip(" "))
        indent = " " * spaces if spaces < 4 else ""  # Four would make the list a code block.
        for match in _MARKER_OR_CODE.finditer(text, *line.span(1)):
            if name := match["name"]:
                block = Block(
                    match["options"], index + 1, match.end(), match.start(), indent, newline
                )
                yield name, block


def _code_lines(text: str) -> set[int]:
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").disable("inline").parse(text.removeprefix("\ufeff"))
    code = (token.map for token in tokens if token.type in ("fence", "code_block"))
    return {index for extent in code if extent for index in range(*extent)}


@dataclass(frozen=True)
class Readme:
    """A README, decoded so that it can be written back byte for byte."""

    path: Path
    text: str
    encoding: str
    blocks: list[Block]


def readme_paths(source: Path) -> Iterator[Path]:
    """The READMEs that may hold a site's news, nearest first."""
    folders = [source, *source.parents]
    roots = (depth for depth, folder in enumerate(folders) if (folder / ".git").exists())
    for folder in folders[: next(roots, 1) + 1]:
        if folder != source and (folder / "conf.py").exists():
            return  # That is another site, with its own news.
        yield from sorted(path for path in folder.glob("[Rr]*") if path.name.lower() in _NAMES)


def find_readme(source: Path) -> Readme | None:
    """The nearest README with markers. Raises ``InputError`` if they are wrong."""
    for path in readme_paths(source):
        data = files.read_bytes(path, MAX_MEGABYTES)
        text, problem = files.decode(data)
        try:
            if not find_blocks(text):
                continue
            if problem:
                raise InputError(problem)
        except InputError as error:
            raise InputError(replace(error.problem, path=path)) from None
        encoding = _ENCODINGS.get(data[:2], "utf-8")
        text = data.decode(encoding)
        return Readme(path, text, encoding, find_blocks(text))
    return None
