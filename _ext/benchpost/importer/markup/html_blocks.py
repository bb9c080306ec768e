"""Keep blocks of HTML whole, and the Markdown around them working.

To kramdown and Python-Markdown, a block of HTML ends at its closing tag. To CommonMark, it ends at
a blank line.
"""

from __future__ import annotations

import re
import textwrap

from benchpost.importer.markup.code import find_blocks

_MAX_PASSES = 20

_VERBATIM = re.compile(
    r"(?P<fence>^[ \t]*(?P<marks>`{3,}+)(?:(?!^[ \t]*(?P=marks)).)*+^[ \t]*(?P=marks)[ \t]*$)"
    r"|<(?P<tag>pre|script|style|textarea)\b(?:[^<]|<(?!/?(?P=tag)\b))*+</(?P=tag)>",
    re.DOTALL | re.MULTILINE,
)
_CONTAINER = re.compile(
    r"<(/?)(div|center|table|figure|details|section|article|aside|ul|ol|dl|blockquote|form)\b([^<>]*)>"
)
_ANY_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-z][\w-]*+)[^<>]*+>", re.DOTALL | re.IGNORECASE)
_VOID = frozenset({"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"})
# Text that has no markup reads the same inside the block.
_MARKDOWN_BELOW = re.compile(
    r"[ \t]*\n(?= {0,3}(?![<\s]|\{:)(?:[->]|\d+\. |[^<]{0,999}?[*_`#|$\[]))"
)


def html_as_markdown(html: str) -> str:
    """Wrap a page of HTML, without its blank lines, so that Markdown leaves it alone."""
    parts = [""]
    for text, verbatim in _pieces(html):
        parts[-1] += re.sub(r"(?<!\s)\s*\n\s*", "\n", text)
        if verbatim and verbatim["fence"]:
            parts += [textwrap.dedent(verbatim[0]), ""]
        elif verbatim:
            parts[-1] += verbatim[0]
    parts[::2] = (part.strip() and f"<div>\n{part.strip()}\n</div>" for part in parts[::2])
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"


def _pieces(html: str) -> list[tuple[str, re.Match[str] | None]]:
    """Each stretch whose white space means nothing, and the code or script that follows it."""
    found = list(_VERBATIM.finditer(html))
    starts = [0, *(match.end() for match in found)]
    return [
        (html[start : match.start() if match else None], match)
        for start, match in zip(starts, [*found, None], strict=True)
    ]


def unindent(text: str) -> str:
    """Unindent what stands inside an element, so that it is not read as code."""
    if "<" not in text:
        return text
    lines = text.split("\n")
    holds_markdown: list[bool] = []
    for kind, start, end in find_blocks(text):
        block = "\n".join(lines[start:end])
        if kind == "code_block" and holds_markdown:
            if holds_markdown[-1] and not block.lstrip().startswith("<"):
                continue
            lines[start:end] = _unindented(block).split("\n")
        elif kind != "html_block":
            continue
        for closes, name, attributes in _CONTAINER.findall(block):
            if closes:
                del holds_markdown[-1:]
            else:
                holds_markdown.append(name == "details" or "markdown" in attributes)
    return "\n".join(lines)


def _unindented(html: str) -> str:
    parts = []
    for text, verbatim in _pieces(html):
        parts.append(re.sub(r"(?m)^[ \t]+", "", text))
        if verbatim:
            parts.append(textwrap.dedent(verbatim[0]) if verbatim["fence"] else verbatim[0])
    return "".join(parts)


def end_blocks(text: str) -> str:
    """Put a blank line between an element and the Markdown right below it."""
    for _ in range(_MAX_PASSES):  # What is set free may hold further blocks.
        if not re.search(f">{_MARKDOWN_BELOW.pattern}", text):
            break
        lines, depth = text.split("\n"), 0
        for kind, start, end in find_blocks(text):
            if kind == "html_block":
                depth, length = _first_element("\n".join(lines[start:end]), depth)
                if length:
                    lines[start + length - 1] += "\n"
        before, text = text, "\n".join(lines)
        if text == before:
            break
    return text


def _first_element(block: str, depth: int) -> tuple[int, int]:
    """How many elements stay open, and after how many lines Markdown follows, if it does."""
    for tag in _ANY_TAG.finditer(block):
        if tag[2] and tag[2].lower() not in _VOID and not tag[0].endswith("/>"):
            depth = max(0, depth + (-1 if tag[1] else 1))
        if not depth and _MARKDOWN_BELOW.match(block, tag.end()):
            return 0, block.count("\n", 0, tag.end()) + 1
    return depth, 0
