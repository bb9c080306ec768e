"""A document that is quicker to search than docutils', with the same results."""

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

_Place = tuple["_Place | None", nodes.Node, "Sequence[nodes.Node]", int]
"""Where a node is: its parent's place, its parent, the list that holds it, and its position."""
_Entry = tuple[nodes.Node, _Place | None]

_MOST_LOOKED_UP = 8  # The census is checked after each, so for more a walk is quicker.
_children_of, _attributes_of = attrgetter("children"), attrgetter("attributes")


class document(nodes.document):  # noqa: N801  (visitors are found by this name)
    """Sphinx and its extensions search each page seventy times, mostly for nodes that it lacks."""

    _census: _Census | None = None

    def findall(  # type: ignore[override]
        self, condition: Any = None, *args: Any, **kwargs: Any
    ) -> Iterator[nodes.Node]:
        if args or kwargs:
            return super().findall(condition, *args, **kwargs)
        if isinstance(condition, type) and not _includes_text(condition):
            return self._look_up((condition,))
        if type(condition) is NodeMatcher:
            kinds = condition.classes or (nodes.Node,)
            if not any(map(_includes_text, kinds)):
                return self._look_up(kinds, condition)
        if condition is None or isinstance(condition, type):
            return _of_class([iter((self,))], condition or nodes.Node)
        return _accepted([iter((self,))], condition)

    def next_node(self, condition: Any = None, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs or not isinstance(condition, type) or isinstance(self, condition):
            return super().next_node(condition, *args, **kwargs)
        return next(self.findall(condition), None)

    def _look_up(
        self, kinds: tuple[type[Any], ...], matcher: NodeMatcher[Any] | None = None
    ) -> Iterator[nodes.Node]:
        """Take elements from the census, and walk on from the last once the caller changes one."""
        if not (self._census and self._census.can_find(kinds)):
            self._census = _Census(self)
        census, accept = self._census, matcher and matcher.match
        entries = census.of_class(kinds)
        found: Iterable[_Entry] = entries
        if matcher and matcher.attrs:
            attributes = map(_attributes_of, map(itemgetter(0), entries))
            found = compress(entries, map(contains, attributes, repeat(next(iter(matcher.attrs)))))
        elif len(entries) > _MOST_LOOKED_UP:
            start: list[Iterator[nodes.Node]] = [iter((self,))]
            yield from _accepted(start, accept) if accept else _of_class(start, kinds)
            return
        for count, (node, place) in enumerate(found):
            if accept is None or accept(node):
                yield node
                if count >= _MOST_LOOKED_UP or not census.is_current():
                    yield from _walk_on(node, place, kinds, accept)
                    return

    def __getstate__(self) -> object:
        self._census = None
        return super().__getstate__()


class _Census:
    """A tree's elements in order. To see that it still holds is far quicker than a walk."""

    def __init__(self, root: nodes.Element) -> None:
        elements: list[nodes.Node] = []
        entries: list[_Entry] = []

        def add(node: nodes.Node, place: _Place | None) -> None:
            elements.append(node)
            entries.append((node, place))
            children = node.children
            for position, child in enumerate(children):
                if not isinstance(child, str):
                    add(child, (place, node, children, position))

        add(root, None)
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
        """Places are of no use once a list of children is replaced, even by an equal one."""
        lists = list(map(_children_of, self.elements))
        has_places = self.classes.isdisjoint(kinds) or all(map(is_, lists, self.lists))
        return has_places and lists == self.copies

    def of_class(self, kinds: tuple[type, ...]) -> list[_Entry]:
        if self.classes.isdisjoint(kinds):
            return []
        if kinds not in self.found:
            is_wanted = _subclasses(self.distinct_types, kinds).__contains__
            self.found[kinds] = list(compress(self.entries, map(is_wanted, self.types)))
        return self.found[kinds]


@lru_cache(maxsize=64)  # Many pages have the same types of node.
def _with_bases(types: frozenset[type]) -> frozenset[type]:
    return frozenset(base for kind in types for base in kind.__mro__)


@lru_cache(maxsize=1024)
def _subclasses(types: frozenset[type], kinds: tuple[type, ...]) -> frozenset[type]:
    return frozenset(kind for kind in types if issubclass(kind, kinds))


@cache
def _includes_text(kind: type[Any]) -> bool:
    return issubclass(nodes.Text, kind) or issubclass(kind, str)


def _walk_on(
    node: nodes.Node, place: _Place | None, kinds: object, accept: Callable[[Any], bool] | None
) -> Iterator[nodes.Node]:
    """The rest of a search that has come as far as ``node``."""
    pending = [_children_now(node) if accept else iter(node.children)]
    while place:
        place, parent, siblings, position = place
        start = position + 1
        pending.insert(0, _children_now(parent, start) if accept else islice(siblings, start, None))
    return _accepted(pending, accept) if accept else _of_class(pending, kinds)


def _children_now(parent: nodes.Node, position: int = 0) -> Iterator[nodes.Node]:
    while position < len(parent.children):
        yield parent.children[position]
        position += 1


def _accepted(pending: list[Iterator[nodes.Node]], accept: Any) -> Iterator[nodes.Node]:
    """When it searches with a function, docutils even sees a list of children being replaced."""
    while pending:
        for node in pending[-1]:
            if accept(node):
                yield node
            if node.children:
                pending.append(_children_now(node))
                break
        else:
            pending.pop()


def _of_class(pending: list[Iterator[nodes.Node]], kinds: Any) -> Iterator[nodes.Node]:
    """As in docutils, children are read as the search goes, so the caller may change them."""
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


def register(app: Sphinx) -> None:
    app.add_transform(_SpeedUp)
