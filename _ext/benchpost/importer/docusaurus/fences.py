"""Make MDX's code blocks those of CommonMark. In MDX, a fence may be indented by any amount."""

from __future__ import annotations

import re

from benchpost.importer.code import FENCE, code_blocks, fenced_lines, without_indented_code

# Such lines marked others, and were not shown.
_MAGIC_COMMENT = re.compile(
    r"\s*(?://|#|--|%|;|\{?/\*|<!--)\s*highlight-(?:next-line|start|end)\s*(?:\*/\}?|-->)?\s*"
)


def aligned(text: str) -> str:
    """Put each closing fence, and any code to the left of the opening one, right below that."""
    lines, start = text.split("\n"), 0
    while start < len(lines):
        opening = FENCE.fullmatch(lines[start])
        start += 1
        if not opening or ">" in opening["indent"]:
            continue
        closing = re.compile(rf"\s*{opening['marks']}{opening['marks'][0]}*\s*")
        end = next((at for at in range(start, len(lines)) if closing.fullmatch(lines[at])), None)
        if end is None:
            break
        margin = re.sub(r"\S", " ", opening["indent"])
        if not all(line.startswith(margin) for line in lines[start:end] if line.strip()):
            lines[start:end] = (margin + line for line in lines[start:end])
        lines[end], start = margin + lines[end].strip(), end + 1
    return "\n".join(lines)


def plain(text: str) -> str:
    """Part an indented fence from the paragraph above, unindent it, and drop magic comments."""
    lines = text.split("\n")
    in_code = fenced_lines(lines)
    recognised = {first for first, _ in code_blocks(text)} if in_code else set()
    kept = []
    for number, line in enumerate(lines):
        is_hidden = number in in_code and number - 1 not in in_code and number not in recognised
        if is_hidden and number and lines[number - 1].strip() and ">" not in line[:8]:
            kept.append("")
        if not (number in in_code and _MAGIC_COMMENT.fullmatch(line)):
            kept.append(line)
    return without_indented_code("\n".join(kept))
