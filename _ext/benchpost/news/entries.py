"""Parse and check ``news.yml``. One broken entry does not affect the others."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.site.authors import read_authors
from benchpost.site.drafts import find_marking, is_draft
from benchpost.util import inline, yamltree
from benchpost.util.dates import latest_reading
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean
from benchpost.util.values import Values, one_line
from benchpost.util.yamltree import Fields, Items, Scalar, Value

if TYPE_CHECKING:
    from datetime import datetime

    from benchpost.site.authors import Directory
    from benchpost.site.posts import Author
    from benchpost.util.dates import PostDate
    from benchpost.util.inline import Inline

MAX_LEVELS = 4
MAX_ENTRIES = 5_000
MAX_TEXT_LENGTH = 5_000
MAX_TOTAL_TEXT_LENGTH = 1_000_000  # An alias can repeat a long text many times.

MAX_ATTEMPTS = 5

_ITEM = re.compile(r" *-(?=\s|$)")
_ANCHOR = re.compile(r"&([\w-]+)")

KEYS = (
    *("date", "title", "link", "text", "items", "tags", "authors", "lang", "image", "pinned"),
    *("draft", "published"),
)


@dataclass(frozen=True)
class NewsEntry:
    """One entry of ``news.yml``, with unresolved links. ``fields`` has each key's line."""

    fields: Fields
    date: PostDate | None = None
    title: str = ""
    link: str = ""
    text: Inline = ()
    items: tuple[NewsEntry, ...] = ()
    tags: tuple[str, ...] = ()
    authors: tuple[Author, ...] = ()
    lang: str = ""
    image: str = ""
    pinned: bool = False
    is_draft: bool = False


def read_entries(
    text: str, directory: Directory, now: datetime
) -> tuple[tuple[NewsEntry, ...], list[Problem]]:
    """The entries that can be shown, and everything that is wrong."""
    tree, problems = _load_list(text, Kind.NEWS)
    entries = _Reader(directory, now, problems).entries(tree, level=1)
    unique = dict.fromkeys(replace(problem, kind=Kind.NEWS) for problem in problems)
    return entries, list(unique)


class _Reader:
    def __init__(self, directory: Directory, now: datetime, problems: list[Problem]) -> None:
        self.now = now
        self.directory = directory
        self.problems = problems
        self.count = 0
        self.length = 0
        self.is_full = False

    def entries(self, value: Value, level: int) -> tuple[NewsEntry, ...]:
        if not value:
            return ()
        if not isinstance(value, Items):
            remedy = "start each entry with a dash, as in '- date: 2025-10', with no key above them"
            if level > 1:
                remedy = "start each item with a dash, as in '- title: Text'"
            self.complain(value, "the entries are not a list", remedy)
            return ()
        if level > MAX_LEVELS:
            self.complain(value, f"items nest more than {MAX_LEVELS} deep", "flatten them")
            return ()
        found = (self.entry(item, level) for item in value if item and self.has_room_for(item))
        return tuple(filter(None, found))

    def has_room_for(self, item: Value) -> bool:
        values = item.values() if isinstance(item, Fields) else [item]
        self.count += 1
        self.length += sum(len(value) for value in values if isinstance(value, Scalar))
        if not self.is_full and (self.count > MAX_ENTRIES or self.length > MAX_TOTAL_TEXT_LENGTH):
            self.is_full = True
            message = (
                f"more than {MAX_ENTRIES:,} entries or {MAX_TOTAL_TEXT_LENGTH:,} characters, "
                "counting each use of an alias"
            )
            self.complain(item, message, "use fewer entries or aliases")
        return not self.is_full

    def entry(self, value: Value, level: int) -> NewsEntry | None:
        if isinstance(value, Scalar) and level > 1:
            fields = Fields(text=value)
            fields.line = value.line
            value = fields
        if not isinstance(value, Fields):
            remedy = "write 'date:', and below it 'title:' or 'text:'"
            self.complain(value, "the entry has no keys", remedy)
            return None
        values = Values(value, Kind.NEWS, self.problems)
        known = len(self.problems)
        is_marked = is_draft(values)
        marking = None if is_marked else find_marking(value, self.now)
        if marking:
            self.problems.append(
                replace(marking, message=f"the entry is withheld: {marking.message}")
            )
        elif is_marked:  # A draft may well say "date: TBD".
            values = replace(values, problems=[])
        else:
            _check_keys(values)
        entry = NewsEntry(
            value,
            date=values.date("date"),
            title=values.text("title"),
            link=values.text("link"),
            text=_text(values),
            items=self.entries(value.get("items", Items()), level + 1),
            tags=_tags(values),
            authors=read_authors(values, self.directory),
            lang=values.language(),
            image=values.text("image"),
            pinned=values.flag("pinned"),
            is_draft=is_marked or bool(marking),
        )
        if not (entry.title or entry.text or entry.link):
            if len(self.problems) == known:
                self.complain(value, "the entry says nothing", "give it 'title:' or 'text:'")
            return None
        has_bad_date = bool(value.get("date")) and not entry.date
        may_be_future = has_bad_date and latest_reading(str(value["date"])).is_after(self.now)
        if may_be_future or (has_bad_date and level == 1):
            return entry if is_marked else None
        return entry

    def complain(self, at: Value, message: str, remedy: str) -> None:
        self.problems.append(Problem(Kind.NEWS, message, remedy, at.line))


def _check_keys(values: Values) -> None:
    for key, value in values.fields.items():
        if key in KEYS or key == "author":
            continue
        # In {title: One, two}, "two" is a key with no value.
        usual = f"use {', '.join(KEYS)}" if value else "quote text that holds a comma"
        remedy = did_you_mean("link" if key in ("url", "href") else key[:80], KEYS, usual)
        values.complain(key, f'unknown key "{key[:80]}"', remedy)


def _text(values: Values) -> Inline:
    source = values.fields.get("text")
    if not isinstance(source, Scalar):
        values.text("text")  # Reports that it is not text.
        return ()
    if len(source) > MAX_TEXT_LENGTH:
        message = f"the text is over {MAX_TEXT_LENGTH:,} characters"
        values.complain("text", message, "make it a post")
        return ()
    text = inline.parse("\n".join(map(one_line, source.split("\n"))))
    if any(inline.spans(text, "img")):
        values.complain("text", "the text holds a picture", "name it in 'image:' instead")
    return text


def _tags(values: Values) -> tuple[str, ...]:
    tags = values.texts("tags")
    if tags and isinstance(values.fields["tags"], Scalar):
        return split_names(tags[0])
    return tags


def split_names(text: str) -> tuple[str, ...]:
    """The names in a comma-separated list."""
    return tuple(filter(None, map(str.strip, re.split("[,，、]", text))))


def _load_list(text: str, kind: Kind) -> tuple[Value, list[Problem]]:
    """Load a YAML list, dropping and reporting each top-level item that does not parse."""
    problems: list[Problem] = []
    lines = text.split("\n")
    starts = _item_starts(lines)
    for _ in range(MAX_ATTEMPTS):
        repeats: list[Problem] = []
        try:
            value = yamltree.load("\n".join(lines), kind, on_repeated_key=repeats.append)
        except InputError as error:
            # An open quote is noticed only in a later item, so each is tried alone.
            for problem in _errors_by_item(lines, starts, kind) or [error.problem]:
                problems.append(problem)
                _blank_item(lines, starts, (problem.line or 1) - 1)
        else:
            return value, problems + repeats
    return Items(), problems


def _item_starts(lines: list[str]) -> list[int]:
    """The index of each item's first line, between those of the file's start and end."""
    dashes = {n: match.end() for n, line in enumerate(lines) if (match := _ITEM.match(line))}
    outermost = min(dashes.values(), default=0)
    return sorted({0, len(lines), *(n for n, column in dashes.items() if column == outermost)})


def _errors_by_item(lines: list[str], starts: list[int], kind: Kind) -> list[Problem]:
    problems = []
    anchors: set[str] = set()
    for start, end in pairwise(starts):
        item = "\n".join(lines[start:end])
        try:
            yamltree.load(item, kind, first_line=start + 1, on_repeated_key=lambda _: None)
        except InputError as error:
            if error.problem.message.removeprefix("unknown alias *") not in anchors:
                line = min(error.problem.line or end, end)
                problems.append(replace(error.problem, line=line))
                continue
        anchors.update(_ANCHOR.findall(item))
    return problems


def _blank_item(lines: list[str], starts: list[int], index: int) -> None:
    """Blank the item that contains a line, so that other lines keep their numbers."""
    after = min(bisect_right(starts, index), len(starts) - 1)
    start, end = starts[after - 1], starts[after]
    lines[start:end] = [""] * (end - start)
