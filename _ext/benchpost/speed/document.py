"""A document that is quicker to search and to walk than docutils', with the same results."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import pipeline

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

_children_of = attrgetter("children")


class document(nodes.document):  # noqa: N801  (visitors are found by this name)
    """Sphinx and its extensions search each page seventy times, mostly for nodes that it lacks."""

    _census: _Census | None = None

    def findall(  # type: ignore[override]
        self, condition: Any = None, *args: Any, **kwargs: Any
    ) -> Iterator[nodes.Node]:
        if args or kwargs:
            yield from super().findall(condition, *args, **kwargs)
        elif condition is None:
            yield from _of_class(self, nodes.Node)
        elif not isinstance(condition, type):
            yield from filter(condition, _of_class(self, nodes.Node))
        elif self._may_hold(condition):
            yield from _of_class(self, condition)

    def _may_hold(self, kind: type[Any]) -> bool:
        if not (self._census and self._census.is_current()):
            self._census = _Census(self)
        return kind in self._census.classes or issubclass(kind, str)

    def walkabout(self, visitor: nodes.NodeVisitor) -> bool:
        """docutils words two debug messages for each node, even when it will drop them."""
        if visitor.document.reporter.debug_flag:
            return super().walkabout(visitor)
        return _walk_about(self, visitor)

    def __getstate__(self) -> object:
        self._census = None
        return super().__getstate__()


class _Census:
    """The classes of a tree's elements. To see that they still hold is far quicker than a walk."""

    def __init__(self, root: nodes.Element) -> None:
        self.parents: list[nodes.Node] = [root]
        for parent in self.parents:
            self.parents += [child for child in parent.children if not isinstance(child, str)]
        self.children = list(map(list, map(_children_of, self.parents)))
        self.classes = {base for kind in set(map(type, self.parents)) for base in kind.__mro__}

    def is_current(self) -> bool:
        return list(map(_children_of, self.parents)) == self.children


def _of_class(root: nodes.Node, kind: type[Any]) -> Iterator[nodes.Node]:
    """As in docutils, children are read as the search goes, so the caller may change them."""
    pending: list[Iterator[nodes.Node]] = [iter((root,))]
    while pending:
        for node in pending[-1]:
            if isinstance(node, kind):
                yield node
            if node.children:
                pending.append(iter(node.children))
                break
        else:
            pending.pop()


def _walk_about(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    """Visit a node, its children, and depart. Say whether the visitor has stopped the walk."""
    departs, is_stopped = True, False
    try:
        visitor.dispatch_visit(node)
        children = node.children
    except nodes.SkipNode:
        return False
    except nodes.SkipDeparture:
        children, departs = node.children, False
    except (nodes.SkipChildren, nodes.StopTraversal) as request:
        children, is_stopped = (), isinstance(request, nodes.StopTraversal)
    try:
        for child in children[:]:
            if is_stopped := _walk_about(child, visitor):
                break
    except (nodes.SkipSiblings, nodes.SkipChildren, nodes.StopTraversal) as request:
        is_stopped = isinstance(request, nodes.StopTraversal)
    if departs:
        visitor.dispatch_departure(node)
    return is_stopped


class _SpeedUp(SphinxTransform):
    default_priority = pipeline.SPEED_UP_DOCUMENT

    def apply(self, **kwargs: object) -> None:
        if type(self.document) is nodes.document:
            self.document.__class__ = document


def register(app: Sphinx) -> None:
    app.add_transform(_SpeedUp)
