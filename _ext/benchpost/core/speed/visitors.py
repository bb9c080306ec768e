"""Walk a tree as docutils does, but find a visitor's method once for each class of node.

docutils and Sphinx look it up for every node, and format debug messages that they then drop.
"""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.util.docutils import SphinxTranslator

from benchpost.core.patching import patch_attribute

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx

    _Method = Callable[[nodes.Node], object]

_ALL_CLASSES = sys.maxsize


class _Methods(dict[type, "_Method"]):
    """The ``visit_`` or ``depart_`` methods of a visitor, by class of node."""

    def __init__(self, visitor: nodes.NodeVisitor, prefix: str, noun: str) -> None:
        self.visitor, self.prefix = visitor, prefix
        self.fallback: _Method = getattr(visitor, name := f"dispatch_{noun}")
        function = getattr(self.fallback, "__func__", None)
        self.classes_tried = 0  # A visitor with a dispatcher of its own keeps it.
        if function is getattr(SphinxTranslator, name):
            self.classes_tried = _ALL_CLASSES
        elif function is getattr(nodes.NodeVisitor, name):
            self.classes_tried = 1
        if self.classes_tried:
            self.fallback = getattr(visitor, f"unknown_{noun}")

    def __missing__(self, kind: type) -> _Method:
        method = None
        for each in kind.__mro__[: self.classes_tried]:
            # Python remembers where it found an attribute only if its name is interned.
            if method := getattr(self.visitor, sys.intern(self.prefix + each.__name__), None):
                break
        found = self[kind] = method or self.fallback
        return found


def _walk_about(node: nodes.Node, visits: _Methods, departures: _Methods) -> bool:
    """Visit a node, its children, and depart. Say whether the visitor has stopped the walk."""
    departs, is_stopped = True, False
    try:
        visits[type(node)](node)
        children = node.children
    except nodes.SkipNode:
        return False
    except nodes.SkipDeparture:
        children, departs = node.children, False
    except (nodes.SkipChildren, nodes.StopTraversal) as request:
        children, is_stopped = (), isinstance(request, nodes.StopTraversal)
    if children:
        try:
            for child in children[:]:
                if is_stopped := _walk_about(child, visits, departures):
                    break
        except (nodes.SkipSiblings, nodes.SkipChildren, nodes.StopTraversal) as request:
            is_stopped = isinstance(request, nodes.StopTraversal)
    if departs:
        departures[type(node)](node)
    return is_stopped


def _walk(node: nodes.Node, visits: _Methods) -> bool:
    try:
        visits[type(node)](node)
    except (nodes.SkipChildren, nodes.SkipNode):
        return False
    except nodes.SkipDeparture:
        pass
    except nodes.StopTraversal:
        return True
    try:
        for child in node.children[:]:
            if _walk(child, visits):
                return True
    except nodes.SkipSiblings:
        pass
    return False


def walkabout(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    """As ``Node.walkabout``."""
    departures = _Methods(visitor, "depart_", "departure")
    return _walk_about(node, _Methods(visitor, "visit_", "visit"), departures)


def walk(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
    """As ``Node.walk``."""
    return _walk(node, _Methods(visitor, "visit_", "visit"))


def _unless_debugging(fast: Callable[..., bool], original: Callable[..., bool]) -> object:
    def method(node: nodes.Node, visitor: nodes.NodeVisitor) -> bool:
        return (original if visitor.document.reporter.debug_flag else fast)(node, visitor)

    return method


def cache_dispatch(app: Sphinx) -> None:
    """Replace docutils' two ways to walk a tree."""
    for fast in (walkabout, walk):
        patch_attribute(app, nodes.Node, fast.__name__, partial(_unless_debugging, fast))
