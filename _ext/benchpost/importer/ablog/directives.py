"""Find and rewrite directives, in reStructuredText and in MyST."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils.parsers.rst.languages import en

from benchpost.importer.markup.code import find_fences, format_fence

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

# Those of docutils, Sphinx, sphinx-design and Benchpost.
KNOWN = re.compile(
    "|".join(map(re.escape, en.directives))
    + r"|toctree|only|literalinclude|highlight|version\w+|deprecated|seealso|centered|hlist|index"
    r"|glossary|tabularcolumns|(?:section|module|code)author|cssclass|rst-class|\w+:[\w:]+"
    r"|function|method|module|currentmodule|attribute|data|exception|option|program|envvar|describe"
    r"|confval|todo|eval-rst|figure-md|mermaid|graphviz|grid[\w-]*|card[\w-]*|tab-(?:set|item)[\w-]*"
    r"|dropdown|div|button-\w+|article-info|news",
    re.IGNORECASE,
)

_RST = re.compile(r"( *)\.\. +(?:\|[^|]+\| +)?([\w:-]+?) ?::(?: +(.*))?")
_MYST = re.compile(r"( *)(`{3,}|~{3,}|:{3,}) *\{([\w:-]+)\} *(.*)")
_OPTION = re.compile(r":([\w-]+):(?: +(.*))?")
_MAX_DEPTH = 16
_HOLDS_CODE = ("code", "code-block", "sourcecode", "parsed-literal", "raw", "code-cell")


@dataclass
class Directive:
    """One directive as a page wrote it."""

    name: str
    argument: str
    options: dict[str, str]
    content: str
    line: int
    """From 0."""
    is_rst: bool


def format_directive(
    is_rst: bool, name: str, argument: str, options: dict[str, str], content: str
) -> str:
    """Write a directive in reStructuredText or MyST."""
    lines = "".join(f":{key}: {value}".rstrip() + "\n" for key, value in options.items())
    rest = f"{lines}\n{content}".rstrip()
    if is_rst:
        return f".. {name}:: {argument}".rstrip() + "\n" + textwrap.indent(rest, "   ")
    return format_fence(f"{{{name}}} {argument}".rstrip(), rest)


def replace_directives(text: str, is_rst: bool, change: Callable[[Directive], str | None]) -> str:
    """Put in the place of each directive what ``change`` makes of it, unless that is None."""
    lines = text.split("\n")
    result: list[str] = []
    position = 0
    for directive, end in _in_rst(lines, 0) if is_rst else _in_myst(lines):
        if directive.line >= position and (new := change(directive)) is not None:
            opening = lines[directive.line]
            indent = opening[: len(opening) - len(opening.lstrip())]
            result += [*lines[position : directive.line], textwrap.indent(new, indent)]
            position = end
    text = "\n".join([*result, *lines[position:]])
    return text if is_rst else re.sub(r"(?m)^(`{3,})\{eval-rst\}\s*^\1$", "", text)


def line_syntaxes(lines: list[str], is_rst: bool, depth: int = 0) -> list[str]:
    """For each line "rst" or "myst", or "" if it is code or a comment."""
    found = ["rst" if is_rst else "myst"] * len(lines)
    for start, end in () if is_rst else find_fences(lines):
        opening = _MYST.fullmatch(lines[start])
        if not opening or opening[3] in _HOLDS_CODE or depth >= _MAX_DEPTH:
            found[start:end] = [""] * (end - start)
        else:
            inner = line_syntaxes(lines[start + 1 : end - 1], opening[3] == "eval-rst", depth + 1)
            found[start:end] = ["", *inner, ""][: end - start]
    for number, line in enumerate(lines if is_rst else ()):
        directive = _RST.fullmatch(line.rstrip())
        holds_code = directive[2] in _HOLDS_CODE if directive else line.rstrip().endswith("::")
        is_comment = not directive and re.match(r" *\.\. +[^\[]", line)
        if found[number] and (holds_code or is_comment):
            start, end = number + (not is_comment), _end_of_block(lines, number)
            found[start:end] = [""] * (end - start)
    return found


def _end_of_block(lines: list[str], number: int) -> int:
    """The end line of what is indented below a line of reStructuredText."""
    inside = " " * (len(lines[number]) - len(lines[number].lstrip()) + 1)
    end = number + 1
    for at in range(number + 1, len(lines)):
        if lines[at].strip() and not lines[at].startswith((inside, "\t")):
            break
        end = at + 1 if lines[at].strip() else end
    return end


def _in_rst(lines: list[str], offset: int) -> Iterator[tuple[Directive, int]]:
    code_ends = 0
    for number, line in enumerate(lines):
        opening = _RST.fullmatch(line.rstrip())
        if number < code_ends or not (opening or line.rstrip().endswith("::")):
            continue
        end = _end_of_block(lines, number)
        if not opening or opening[2] in _HOLDS_CODE:
            code_ends = end
        if opening:
            options, content = _split(lines[number + 1 : end])
            yield (
                Directive(opening[2], opening[3] or "", options, content, offset + number, True),
                offset + end,
            )


def _in_myst(lines: list[str]) -> Iterator[tuple[Directive, int]]:
    in_code = {
        n
        for start, end in find_fences(lines)
        if not _MYST.fullmatch(lines[start])
        for n in range(start, end)
    }
    code_ends = 0
    for number, line in enumerate(lines):
        if number in in_code or number < code_ends or not (opening := _MYST.fullmatch(line)):
            continue
        closings = (
            at
            for at in range(number + 1, len(lines))
            if lines[at].strip().startswith(opening[2]) and not lines[at].strip(" `~:")
        )
        end = next(closings, len(lines))
        if opening[3] == "eval-rst":
            yield from _in_rst(lines[number + 1 : end], number + 1)
            continue
        code_ends = end if opening[3] in _HOLDS_CODE else code_ends
        options, content = _split(lines[number + 1 : end])
        yield Directive(opening[3], opening[4].strip(), options, content, number, False), end + 1


def _split(lines: list[str]) -> tuple[dict[str, str], str]:
    """A directive's options, which MyST may also write between two rules, and its content."""
    lines = textwrap.dedent("\n".join(lines)).split("\n")
    if lines[0] == "---" and "---" in lines[1:]:
        end = lines.index("---", 1)
        lines = [*(f":{line}" for line in lines[1:end]), *lines[end + 1 :]]
    options: dict[str, str] = {}
    while lines and (
        (option := _OPTION.fullmatch(lines[0].rstrip())) or (options and lines[0][:1] == " ")
    ):
        key = option[1] if option else next(reversed(options))
        options[key] = (option[2] or "") if option else f"{options[key]} {lines[0].strip()}".strip()
        del lines[0]
    return options, "\n".join(lines).strip("\n")
