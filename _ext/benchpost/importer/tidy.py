"""The last pass over a converted body: what MyST would read otherwise than the old generator."""

from __future__ import annotations

import re
from dataclasses import dataclass

from benchpost.importer.code import FENCE, fences, outside_code
from benchpost.importer.elements import TAB_SET_MARK

_OPENING = re.compile(r"([ \t>]*(?:(?:[-*+:]|\d+[.)]) +)?):{3,}+([ \t]*[{\w].*)")
_CLOSING = re.compile(r"([ \t>]*):{3,}\s*")
_TITLE = re.compile(r"""\b(?:title|filename)=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""")
_LANGUAGE = re.compile(r"\s*(?:\{\s*\.)?([\w+#-]+)(?![\w+#-]*=)")
_PERCENT = re.compile(r"\$\$[^$]*\$\$|^%", re.MULTILINE)


def tidy(text: str) -> str:
    """Make fences plain, put tabs in sets, and let each colon fence enclose those within it."""
    text = outside_code(_PERCENT, lambda match: match[0] if match[0] != "%" else "\\%", text)
    lines = text.split("\n")
    in_code: set[int] = set()
    for start, end in fences(lines):
        in_code.update(range(start, end))
        lines[start] = _plain_fence(lines[start])
    lines = _nested(lines, in_code)
    kept: list[str] = []
    for number, line in enumerate(lines):
        if number in in_code or line.strip() not in ("", TAB_SET_MARK):
            kept.append(line)
        elif not kept or kept[-1]:
            kept.append("")
    return "\n".join(kept)


def _plain_fence(line: str) -> str:
    """Keep a code block's language and title, but not its line numbers or marked lines."""
    fence = FENCE.fullmatch(line)
    assert fence
    if re.match(r"\{[a-z-]{4,}\}", fence["info"]):
        return line  # A directive of ours.
    language = found[1] if (found := _LANGUAGE.match(fence["info"])) else ""
    opening = fence["indent"] + fence["marks"]
    title = _TITLE.search(fence["info"])
    name = "".join(filter(None, title.groups())) if title else ""
    if not name:
        return opening + language
    # A caption would make it a numbered listing.
    indent = re.sub(r"[^>\s]", " ", fence["indent"])
    label = name if "`" in name or " " in name else f"`{name}`"
    return f"{fence['indent']}**{label.strip()}**\n{indent}{fence['marks']}{language}"


@dataclass
class _Box:
    start: int
    marks: str
    info: str
    end: int = 0
    height: int = 0
    """How many fences nest within it."""

    @property
    def is_tab(self) -> bool:
        return self.info.startswith("{tab-item}")


def _nested(lines: list[str], in_code: set[int]) -> list[str]:
    stack: list[_Box] = []
    boxes: list[_Box] = []
    for number, line in enumerate(lines):
        if number in in_code:
            continue
        if opening := _OPENING.fullmatch(line):
            stack.append(_Box(number, opening[1], opening[2]))
        elif stack and _CLOSING.fullmatch(line):
            boxes.append(box := stack.pop())
            box.end = number
            if stack:
                stack[-1].height = max(stack[-1].height, box.height + 1 + box.is_tab)
    for box in boxes:
        colons = ":" * (3 + box.height)
        lines[box.start] = box.marks + colons + box.info
        lines[box.end] = re.sub(":+", colons, lines[box.end])
    for tabs in _sets([box for box in boxes if box.is_tab], lines):
        first, colons = tabs[0], ":" * (4 + max(tab.height for tab in tabs))
        indent = re.sub(r"[^>\s]", " ", first.marks)
        own = lines[first.start].removeprefix(first.marks)
        lines[first.start] = f"{first.marks}{colons}{{tab-set}}\n{indent.rstrip()}\n{indent}{own}"
        lines[tabs[-1].end] += f"\n{indent}{colons}"
    return lines


def _sets(tabs: list[_Box], lines: list[str]) -> list[list[_Box]]:
    """The runs of tabs with only blank lines between them."""
    by_last_line: dict[int, list[_Box]] = {}
    for tab in tabs:
        above = tab.start - 1
        while above > 0 and not lines[above].strip(" \t>"):
            above -= 1
        by_last_line[tab.end] = [*by_last_line.pop(above, []), tab]
    return list(by_last_line.values())
