"""Parse YAML into strings, lists and dicts that record their line numbers.

YAML's own typing does harm here: ``2024-02-30`` raises, ``1.10`` loses a digit and the
language ``no`` becomes ``False``.
"""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import yaml

from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

MAX_DEPTH = 32
MAX_VALUES = 100_000  # Counted with aliases expanded.

LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader

_NULLS = frozenset({"~", "null", "Null", "NULL"})
_PASTED = {
    r"^ *\t": "indent with spaces, not tabs",
    r"[-:=]\xa0|\xa0=|^ *\xa0": "replace the no-break space with a plain one",
    r"^```": "remove the lines with ```, which are Markdown's",
}
_TYPED_TAGS = frozenset(f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float"))
_LONGEST_NUMBER = 100  # Python refuses to convert huge integers to text and back.


class Scalar(str):
    """A YAML scalar. A null is the empty string."""

    line = 1
    is_plain = False
    """Whether it has neither quotes nor a tag, so that YAML would infer its type."""


class Items(list["Value"]):
    """A YAML sequence."""

    line = 1


class Fields(dict[str, "Value"]):
    """A YAML mapping. Its keys are ``Scalar`` too."""

    line = 1

    def line_of(self, key: str) -> int:
        """The line of a key, or of the mapping if it has no such key."""
        return next((k.line for k in self if k == key and isinstance(k, Scalar)), self.line)


Value: TypeAlias = Scalar | Items | Fields


def load(
    text: str,
    kind: Kind,
    *,
    first_line: int = 1,
    on_repeated_key: Callable[[Problem], None] | None = None,
) -> Value:
    """Parse one YAML document, or raise ``InputError`` with a problem of the given kind.

    A repeated key is an error too, unless ``on_repeated_key`` takes it; then the last wins.
    """
    events = yaml.parse(text, LOADER)
    try:
        return _Reader(events, kind, first_line, on_repeated_key).document()
    except yaml.YAMLError as error:
        raise InputError(_describe(error, text, kind, first_line)) from error


def plain(value: Value) -> object:
    """The same tree in built-in types."""
    if isinstance(value, Fields):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, Items) else str(value)


def typed(value: Value) -> Any:
    """Like ``plain``, but with YAML's nulls, booleans and numbers. Dates and keys stay text."""
    if isinstance(value, Fields):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, Items):
        return [typed(item) for item in value]
    if value.is_plain and len(value) <= _LONGEST_NUMBER:
        loader: Any = yaml.SafeLoader("")
        tag = loader.resolve(yaml.ScalarNode, value, (True, False))
        if tag in _TYPED_TAGS:
            with suppress(ValueError):  # "0x_" looks like a number, and is none.
                return loader.construct_object(yaml.ScalarNode(tag, value))
    return str(value)


def paste_remedy(lines: list[str]) -> str:
    """The remedy for what pasting leaves in a file of settings and is easy to overlook, or ""."""
    text = "\n".join(lines)
    return next((remedy for sign, remedy in _PASTED.items() if re.search(sign, text, re.M)), "")


def _describe(error: yaml.YAMLError, text: str, kind: Kind, first_line: int) -> Problem:
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        # An unclosed quote or bracket is noticed at the end, far from where it was opened.
        ran_out = mark.line >= text.rstrip().count("\n") + 1 and error.context_mark
        line = (error.context_mark if ran_out and error.context_mark else mark).line
        remedy = "check the indentation, and quote text that holds ': ' or starts with a symbol"
        # The parser often fails only on the line after the cause.
        remedy = paste_remedy(text.split("\n")[max(0, line - 1) : line + 1]) or remedy
        return Problem(kind, f"invalid YAML: {error.problem}", remedy, first_line + line)
    line = text.encode().count(b"\n", 0, getattr(error, "position", 0))
    return Problem(kind, "invalid YAML: a control character", "remove it", first_line + line)


class _Reader:
    """Builds the tree from parser events, so that the limits apply before any work is done."""

    def __init__(
        self,
        events: Iterator[yaml.Event],
        kind: Kind,
        first_line: int,
        on_repeated_key: Callable[[Problem], None] | None,
    ) -> None:
        self.events = events
        self.kind = kind
        self.first_line = first_line
        self.on_repeated_key = on_repeated_key
        self.anchors: dict[str, tuple[Value, int]] = {}
        self.count = 0

    def document(self) -> Value:
        result: Value = Scalar()
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, depth=0)
                if result and value:
                    raise self.error(event, "a second YAML document", "remove the '---' above it")
                result = result or value
        return result

    def value(self, event: yaml.Event, depth: int) -> Value:
        assert isinstance(event, yaml.NodeEvent)
        if depth > MAX_DEPTH:
            raise self.error(event, f"values nest more than {MAX_DEPTH} deep", "flatten them")
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        before = self.count
        self.add(event, 1)
        result: Value
        if isinstance(event, yaml.ScalarEvent):
            result = Scalar("" if not event.style and event.value in _NULLS else event.value)
            result.is_plain = event.implicit[0]
        elif isinstance(event, yaml.SequenceStartEvent):
            result = Items(self.value(item, depth + 1) for item in self.members())
        else:
            result = self.fields(depth + 1)
        result.line = self.line(event)
        if event.anchor:
            self.anchors[event.anchor] = result, self.count - before
        return result

    def alias(self, event: yaml.AliasEvent) -> Value:
        if event.anchor not in self.anchors:
            remedy = f"define &{event.anchor} first, or quote text that starts with '*'"
            raise self.error(event, f"unknown alias *{event.anchor}", remedy)
        value, size = self.anchors[event.anchor]
        self.add(event, size)
        return value

    def fields(self, depth: int) -> Fields:
        inherited, own = Fields(), Fields()
        for event in self.members():
            key, value = self.value(event, depth), self.value(next(self.events), depth)
            if not isinstance(key, Scalar):
                raise self.error(
                    event, "a key is not plain text", "quote text that starts with '{'"
                )
            if key == "<<":
                for source in reversed(value) if isinstance(value, Items) else [value]:
                    inherited.update(source if isinstance(source, Fields) else {})
                continue
            if key in own:
                error = self.error(event, f'the key "{key}" is repeated', "keep one of them")
                if not self.on_repeated_key:
                    raise error
                self.on_repeated_key(error.problem)
            own[key] = value
        return Fields(own | {key: value for key, value in inherited.items() if key not in own})

    def members(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def add(self, event: yaml.Event, values: int) -> None:
        self.count += values
        if self.count > MAX_VALUES:
            message = f"more than {MAX_VALUES:,} values, counting each use of an alias"
            raise self.error(event, message, "use fewer entries or aliases")

    def line(self, event: yaml.Event) -> int:
        return self.first_line + (event.start_mark.line if event.start_mark else 0)

    def error(self, event: yaml.Event, message: str, remedy: str) -> InputError:
        return InputError(Problem(self.kind, message, remedy, self.line(event)))
