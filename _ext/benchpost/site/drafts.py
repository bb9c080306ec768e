"""Tell whether a page or a news entry is marked as not for publication."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import TYPE_CHECKING

from benchpost.util import frontmatter
from benchpost.util.dates import latest_reading
from benchpost.util.problems import Kind, Problem
from benchpost.util.values import FLAGS, Values
from benchpost.util.yamltree import Fields, Scalar

if TYPE_CHECKING:
    from collections.abc import Iterator
    from datetime import datetime


# Other generators mark a draft in three ways: with a flag, with a status, or with a date.
_PRIVATE = r"draft|hidden|pending|private|skip|unlisted|unpublished|wip"
_PRIVATE_FLAG = re.compile(rf"(?:is)?(?:{_PRIVATE}|headless)")
_PUBLIC_FLAG = re.compile(r"(?:is|dg)?(?:public|publish|published|visible)|permalink|render")
_STATUS = re.compile(r"(?:post|publish|publication)?(?:state|status|visibility)|render")
_PRIVATE_STATUS = re.compile(rf"{_PRIVATE}|never")
_START_DATE = re.compile(r"(?:date)?pub(?:lish(?:ed)?)?(?:at|on|date|time|datetime)?")
_END_DATE = re.compile(r"(?:expir(?:y|es?)|unpublish)(?:at|on|date)?")
_HUGO_OPTIONS = ("build", "_build")

_HEADER_CHARACTERS = 5000
_START_OF_MARKDOWN = re.compile(r"^ {0,3}(?:#{1,6} |```|~~~|:::)|::\n|^={3,}$", re.MULTILINE)
_MARKDOWN_FIELD = re.compile(r"^(?! {4})[-+ ]{0,4}([\w-]+) ?[:=] *(.+)$", re.MULTILINE)
_RST_FIELD = re.compile(r"^(?::|\.\. )([\w-]+):(?!:) *(.*)$", re.MULTILINE)


def is_draft(values: Values) -> bool:
    """Whether ``draft`` or ``published`` says so. An unclear value counts as a draft."""
    # For Jekyll "published" is a flag; for other generators it is a date.
    is_flag = not re.search(r"\d{4}", str(values.fields.get("published")))
    return values.flag("draft", if_unclear=True) or (is_flag and not values.flag("published", True))


def is_in_drafts_folder(path: str) -> bool:
    """Whether a path from the source folder leads through ``_drafts``, as Jekyll names it."""
    return "_drafts" in path and "_drafts" in PurePath(path).parent.parts


def find_marking(fields: Fields, now: datetime | None) -> Problem | None:
    """A key that seems to mark a draft, in fields for which ``is_draft`` is false.

    Without ``now``, other generators' keys are ignored, and only slips are found.
    """
    if fields.get("draft"):  # The author has said that it is none.
        return None
    for key, value in _scalars(fields):
        line = key.line if isinstance(key, Scalar) else None
        if right := _intended_key(key, value):
            message = f'"{key}" looks like a slip for "{right}"'
            return Problem(
                Kind.FRONT_MATTER, message, f"write '{right}: {value}', or rename the key", line
            )
        if now and _withholds(key, value, now):
            message = f'"{key}: {value}" keeps it off the site in other generators'
            remedy = "add 'draft: true' to confirm that, or 'draft: false' to publish it"
            return Problem(Kind.FRONT_MATTER, message, remedy, line)
    return None


def find_misplaced_marking(source: str, now: datetime | None, *, is_rst: bool) -> Problem | None:
    """A draft marking near the top of a page's text, where it is no front matter."""
    if is_rst:
        top, pattern = source[:_HEADER_CHARACTERS], _RST_FIELD
        remedy = "write ':draft: true' in the first line of the file, or remove this one"
    else:
        top = _START_OF_MARKDOWN.split(source[:_HEADER_CHARACTERS], maxsplit=1)[0]
        pattern = _MARKDOWN_FIELD
        remedy = "start the file with a line of just '---', and end the keys with another"
    for match in pattern.finditer(top):
        key, value = match[1], match[2].strip(" \"'") or "true"
        if _intended_key(key, value) or (now and _withholds(key, value, now)):
            message = f'"{key}: {value}" is not in front matter'
            line = top.count("\n", 0, match.start()) + 1
            return Problem(Kind.FRONT_MATTER, message, remedy, line)
    return None


def is_draft_file(path: str, text: str, now: datetime) -> bool:
    """Whether a page was marked as a draft, in any way, when it had this path and text."""
    fields = rst_fields(text) if path.endswith(".rst") else frontmatter.parse(text).fields
    is_marked = is_draft(Values(fields, Kind.FRONT_MATTER, [])) or find_marking(fields, now)
    return bool(is_marked) or not {"_drafts", "drafts"}.isdisjoint(PurePath(path).parent.parts)


def rst_fields(source: str) -> Fields:
    """The field list at the top of a reStructuredText page, which is its front matter."""
    fields = Fields()
    for number, line in enumerate(source.lstrip("\n").split("\n"), 1):
        if match := re.fullmatch(r":([\w-]+):(?:\s+(.*))?", line):
            key = Scalar(match[1].lower())
            key.line = number
            fields[key] = Scalar(match[2] or ("true" if key in ("draft", "pinned") else ""))
        elif fields and line.startswith(" "):
            fields[key] = Scalar(f"{fields[key]}{line}")
        elif line.strip():
            break
    return fields


def _scalars(fields: Fields) -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if isinstance(value, Scalar):
            yield key, value
        elif isinstance(value, Fields) and key in _HUGO_OPTIONS:
            yield from _scalars(value)


def _flag(value: str) -> bool | None:
    return FLAGS.get(value.strip().casefold())


def _withholds(key: str, value: str, now: datetime) -> bool:
    """Whether some generator would keep a page with this key and value off its site."""
    word = re.sub(r"[-_ ]", "", key.casefold())
    if (flag := _flag(value)) is not None:
        return bool((_PRIVATE_FLAG if flag else _PUBLIC_FLAG).fullmatch(word))
    if _STATUS.fullmatch(word):
        return bool(_PRIVATE_STATUS.fullmatch(value.strip().casefold()))
    is_start, is_end = _START_DATE.fullmatch(word), _END_DATE.fullmatch(word)
    if not (is_start or is_end) or not re.search(r"\d{4}", value):
        return False
    return latest_reading(value).is_after(now) == bool(is_start)


def _intended_key(key: str, value: str) -> str:
    """The key for withholding a page that this one spells, give or take a letter, or ""."""
    for right, flag in (("draft", True), ("published", False)):
        is_near = _one_letter_deletions(key.strip().casefold()) & _one_letter_deletions(right)
        if _flag(value) is flag and is_near:
            return right
    return ""


def _one_letter_deletions(word: str) -> set[str]:
    """Words that are one edit apart have one of these in common."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}
