"""Typed values from a YAML mapping, with a problem for each that cannot be used."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from benchpost.util.dates import parse_date
from benchpost.util.languages import parse_language
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.yamltree import Fields, Items, Scalar

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.util.dates import PostDate

T = TypeVar("T")

MAX_ITEMS = 500

FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Text without control characters, and with single spaces between its words."""
    return " ".join(_CONTROLS.sub(" ", text).split())


@dataclass(frozen=True)
class Values:
    """Reads the keys of ``fields``, and appends to ``problems`` where it uses a default."""

    fields: Fields
    kind: Kind
    problems: list[Problem]

    def complain(self, key: str, message: str, remedy: str, kind: Kind | None = None) -> None:
        self.problems.append(Problem(kind or self.kind, message, remedy, self.fields.line_of(key)))

    def limited(self, key: str, items: Sequence[T]) -> Sequence[T]:
        """The first ``MAX_ITEMS`` items. There is a limit as each tag and author gets a page."""
        if len(items) > MAX_ITEMS:
            message = f'"{key}" has {len(items):,} entries, and only the first {MAX_ITEMS} are used'
            self.complain(key, message, "list fewer")
        return items[:MAX_ITEMS]

    def first_key(self, *keys: str) -> str:
        """Of several names for one thing, the first that has a value."""
        return next((key for key in keys if self.fields.get(key)), keys[0])

    def within(self, key: str) -> Values | None:
        """The mapping under a key, if that is what it holds."""
        value = self.fields.get(key)
        return replace(self, fields=value) if isinstance(value, Fields) else None

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if isinstance(value, Scalar):
            return one_line(value)
        if value:
            self.complain(key, f'"{key}" is not text', "write one value, in quotes")
        return ""

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts, or a single one."""
        value = self.fields.get(key, Scalar())
        items = value if isinstance(value, Items) else [value]
        if any(item and not isinstance(item, Scalar) for item in items):
            remedy = "write a flat list, and quote text that holds ': '"
            self.complain(key, f'"{key}" holds something that is not text', remedy)
        return tuple(filter(None, (one_line(item) for item in items if isinstance(item, Scalar))))

    def language(self, kind: Kind | None = None) -> str:
        """The tag that ``lang:`` gives, or ""."""
        text = self.text("lang")
        lang = parse_language(text) if text else ""
        if text and not lang:
            remedy = "write a language tag such as ja, zh or pt-BR"
            self.complain("lang", f'"{text}" is not a language', remedy, kind)
        return lang

    def flag(self, key: str, default: bool = False, *, if_unclear: bool = False) -> bool:
        value = self.fields.get(key)
        if not value:
            return default
        if (flag := FLAGS.get(str(value).strip().lower())) is None:
            self.complain(key, f'"{key}" is neither true nor false', "write true or false")
        return if_unclear if flag is None else flag

    def date(self, key: str) -> PostDate | None:
        text = self.text(key)
        try:
            return parse_date(text) if text else None
        except InputError as error:
            self.complain(key, error.problem.message, error.problem.remedy, Kind.DATE)
            return None
