"""A document that indexes its nodes by class, so that ``findall`` seldom walks the tree."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import compress, islice, repeat
from operator import attrgetter, contains, is_, itemgetter
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import NodeMatcher

from benchpost.core import pipeline

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from sphinx.application import Sphinx

_Position = tuple["_Position | None", nodes.Node, "Sequence[nodes.Node]", int]
"""Where a node is: its parent's position, its parent, the list that holds it, and its offset."""
_Entry = tuple[nodes.Node, _Position | None]

_MAX_LOOKUPS = 8  # The index is checked after each match, so for more a walk is faster.
_children_of, _attributes_of = attrgetter("children"), attrgetter("attributes")


class document(nodes.document):  # noqa: N801  (visitors are found by this name)
    """Sphinx and its extensions search each page seventy times, mostly for nodes that it lacks."""

    _index: _Index | None = None

    def findall(  # type: ignore[override]
        self, condition: Any = None, *args: Any, **kwargs: Any
    ) -> Iterator[nodes.Node]:
        if args or kwargs or isinstance(condition, tuple):
            return super().findall(condition, *args, **kwargs)
        if isinstance(condition, type) and not _includes_text(condition):
            return self._look_up((condition,))
        if type(condition) is NodeMatcher:
            kinds = condition.classes or (nodes.Node,)
            if not any(map(_includes_text, kinds)):
                return self._look_up(kinds, condition)
        if condition is None or isinstance(condition, type):
            return _walk_instances([iter((self,))], condition or nodes.Node)
        return _walk_matching([iter((self,))], condition)

    def next_node(self, condition: Any = None, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs or not isinstance(condition, type) or isinstance(self, condition):
            return super().next_node(condition, *args, **kwargs)
        return next(self.findall(condition), None)

    def _look_up(
        self, kinds: tuple[type[Any], ...], matcher: NodeMatcher[Any] | None = None
    ) -> Iterator[nodes.Node]:
        """Yield elements from the index, and fall back to a walk if the caller edits the tree."""
        if not (self._index and self._index.can_find(kinds)):
            self._index = None  # Frees it before the next is built.
            self._index = _Index(self)
        index, accept = self._index, matcher and matcher.match
        entries = index.of_class(kinds)
        found: Iterable[_Entry] = entries
        if matcher and matcher.attrs:
            attributes = map(_attributes_of, map(itemgetter(0), entries))
            found = compress(entries, map(contains, attributes, repeat(next(iter(matcher.attrs)))))
        elif len(entries) > _MAX_LOOKUPS:
            start: list[Iterator[nodes.Node]] = [iter((self,))]
            yield from _walk_matching(start, accept) if accept else _walk_instances(start, kinds)
            return
        for count, (node, position) in enumerate(found):
            if accept is None or accept(node):
                yield node
                if count >= _MAX_LOOKUPS or not index.is_current():
                    yield from _resume_walk(node, position, kinds, accept)
                    return

    def __getstate__(self) -> object:
        self._index = None
        return super().__getstate__()


class _Index:
    """A tree's elements in order. Checking that it is up to date is far faster than a walk."""

    def __init__(self, root: nodes.Element) -> None:
        elements: list[nodes.Node] = []
        entries: list[_Entry] = []
        _add_element(root, None, elements, entries)
        self.elements, self.entries = elements, entries
        self.lists = list(map(_children_of, elements))
        self.copies = list(map(list, self.lists))
        self.types = list(map(type, elements))
        self.distinct_types = frozenset(self.types)
        self.classes = _with_bases(self.distinct_types)
        self.found: dict[object, list[_Entry]] = {}

    def is_current(self) -> bool:
        return list(map(_children_of, self.elements)) == self.copies

    def can_find(self, kinds: tuple[type[Any], ...]) -> bool:
        """Cached positions are invalid once ``children`` is reassigned, even to an equal list."""
        lists = list(map(_children_of, self.elements))
        has_positions = self.classes.isdisjoint(kinds) or all(map(is_, lists, self.lists))
        return has_positions and lists == self.copies

    def of_class(self, kinds: tuple[type, ...]) -> list[_Entry]:
        if self.classes.isdisjoint(kinds):
            return []
        if kinds not in self.found:
            is_wanted = _subclasses(self.distinct_types, kinds).__contains__
            self.found[kinds] = list(compress(self.entries, map(is_wanted, self.types)))
        return self.found[kinds]


def _add_element(
    node: nodes.Node, position: _Position | None, elements: list[nodes.Node], entries: list[_Entry]
) -> None:
    """Not a closure, whose cycle would keep every outdated index in memory."""
    elements.append(node)
    entries.append((node, position))
    children = node.children
    for offset, child in enumerate(children):
        if not isinstance(child, str):
            _add_element(child, (position, node, children, offset), elements, entries)


@lru_cache(maxsize=64)  # Many pages have the same types of node.
def _with_bases(types: frozenset[type]) -> frozenset[type]:
    return frozenset(base for kind in types for base in kind.__mro__)


@lru_cache(maxsize=1024)
def _subclasses(types: frozenset[type], kinds: tuple[type, ...]) -> frozenset[type]:
    return frozenset(kind for kind in types if issubclass(kind, kinds))


@cache
def _includes_text(kind: type[Any]) -> bool:
    return issubclass(nodes.Text, kind) or issubclass(kind, str)


def _resume_walk(
    node: nodes.Node,
    position: _Position | None,
    kinds: object,
    accept: Callable[[Any], bool] | None,
) -> Iterator[nodes.Node]:
    """Continue a search from ``node``."""
    pending = [_live_children(node) if accept else iter(node.children)]
    while position:
        position, parent, siblings, offset = position
        start = offset + 1
        pending.insert(
            0, _live_children(parent, start) if accept else islice(siblings, start, None)
        )
    return _walk_matching(pending, accept) if accept else _walk_instances(pending, kinds)


def _live_children(parent: nodes.Node, offset: int = 0) -> Iterator[nodes.Node]:
    while offset < len(parent.children):
        yield parent.children[offset]
        offset += 1


def _walk_matching(pending: list[Iterator[nodes.Node]], accept: Any) -> Iterator[nodes.Node]:
    """Yield the nodes that ``accept`` takes. Like docutils, notice reassigned ``children``."""
    while pending:
        for node in pending[-1]:
            if accept(node):
                yield node
            if node.children:
                pending.append(_live_children(node))
                break
        else:
            pending.pop()


def _walk_instances(pending: list[Iterator[nodes.Node]], kinds: Any) -> Iterator[nodes.Node]:
    """Yield the instances of ``kinds``. As in docutils, the caller may edit the tree meanwhile."""
    while pending:
        for node in pending[-1]:
            if isinstance(node, kinds):
                yield node
            if node.children:
                pending.append(iter(node.children))
                break
        else:
            pending.pop()


class _SpeedUp(SphinxTransform):
    default_priority = pipeline.SPEED_UP_DOCUMENT

    def apply(self, **kwargs: object) -> None:
        if type(self.document) is nodes.document:
            self.document.__class__ = document


def index_nodes(app: Sphinx) -> None:
    """Make each page's document one that has an index."""
    app.add_transform(_SpeedUp)
