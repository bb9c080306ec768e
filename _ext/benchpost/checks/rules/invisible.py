"""Find invisible characters that make copied code or a link differ from what is shown.

Those that a writing system or an emoji needs are allowed.
"""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING
from urllib.parse import unquote

from docutils import nodes

from benchpost.checks.source_lines import first_line_of_code
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_DIRECTION_MARKS = "\u200e\u200f\u061c"
_JOINERS = "\u200c\u200d"
_ODD_SPACES = "\u00a0\u2000-\u200a\u202f\u205f"
_SUSPECT = re.compile(
    f"[{_ODD_SPACES}\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u00ad\u034f\u061c\u115f\u1160\u180e"
    "\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb"
    "\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
_EMOJI_SEQUENCE = re.compile("\U0001f3f4[\U000e0030-\U000e007a]{2,6}\U000e007f|[#*0-9]\ufe0f\u20e3")
_BOX_DRAWING = re.compile("[\u2500-\u257f]")


def check_invisible(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report invisible characters in code, links and prose."""
    for node in doctree.findall(nodes.Element):
        if isinstance(node, nodes.literal_block):
            yield from _check_block(node)
        elif found := _hidden_in(node):
            yield _problem(*found), node


def _check_block(block: nodes.literal_block) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report each character once, on the first line that has it."""
    seen: set[str] = set()
    for offset, line in enumerate(block.astext().split("\n")):
        if hidden := [c for c in hidden_in_code(line) if c not in seen]:
            seen.update(hidden)
            yield _problem("code", hidden, first_line_of_code(block) + offset), block


def _hidden_in(node: nodes.Element) -> tuple[str, list[str]] | None:
    if target := node.get("refuri") or node.get("reftarget"):
        # A "#:~:text=" fragment quotes prose, with whatever spaces that has.
        hidden = hidden_in_code(unquote(str(target).partition(":~:")[0]))
        if not hidden and "://" in node.astext():
            hidden = hidden_in_code(node.astext())
        if hidden := hidden or hidden_in_prose(node.astext()):
            return "a link", hidden
    elif isinstance(node, nodes.literal):
        if hidden := hidden_in_code(node.astext()):
            return "code", hidden
    elif isinstance(node, nodes.paragraph | nodes.title):
        own_text = "".join(child for child in node.children if isinstance(child, nodes.Text))
        if hidden := hidden_in_prose(own_text):
            return ("text", hidden) if hidden_in_prose(node.astext()) else None
    return None


def _problem(where: str, hidden: list[str], line: int | None = None) -> Problem:
    message = f"{where} holds the invisible {' and '.join(map(_character_name, hidden))}"
    remedy = "type a plain space instead" if "".join(hidden).isspace() else "delete it"
    return Problem(Kind.INVISIBLE, message, remedy, line)


def _character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, 'CONTROL CHARACTER')}"


def hidden_in_code(line: str) -> list[str]:
    """The invisible characters in one line of code or one URL, each once."""
    return list(dict.fromkeys(_hidden(_EMOJI_SEQUENCE.sub("", line))))


def hidden_in_prose(text: str) -> list[str]:
    """The controls that reorder text which has no right-to-left letters."""
    controls = list(dict.fromkeys(_REORDERING.findall(text)))
    return [] if controls and _has_right_to_left(text) else controls


def _has_right_to_left(text: str) -> bool:
    return any(c.isalpha() and unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def _hidden(line: str) -> Iterator[str]:
    matches = list(_SUSPECT.finditer(line))
    if not matches:
        return
    is_drawing = bool(_BOX_DRAWING.search(line))  # `tree` pads its output with no-break spaces.
    is_right_to_left = _has_right_to_left(line)
    for match in matches:
        character = match[0]
        before, after = line[: match.start()][-1:], line[match.end() : match.end() + 1]
        if character in _DIRECTION_MARKS:
            is_needed = is_right_to_left
        elif character in _JOINERS:
            is_needed = _can_join(before) and (_can_join(after) or _is_mark(before))
        elif "VARIATION SELECTOR" in unicodedata.name(character, ""):
            is_needed = not before.isascii()
        else:
            is_needed = is_drawing and unicodedata.category(character) == "Zs"
        if not is_needed:
            yield character


def _can_join(character: str) -> bool:
    """Whether it is an emoji, or a letter or mark of a script whose letters join."""
    if not character or character < "\u0600":
        return False
    category = unicodedata.category(character)
    return category in ("So", "Sk", "Sm", "Cn", "Mn", "Mc") or (
        category == "Lo" and character < "\u1c00"
    )


def _is_mark(character: str) -> bool:
    """Indic words may end in a mark and a joiner."""
    return unicodedata.category(character) in ("Mn", "Mc")
