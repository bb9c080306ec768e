"""A document that is quicker to search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes

if TYPE_CHECKING:
    from collections.abc import Iterator


class document(nodes.document):  # noqa: N801  (visitors are found by this name)
    """Sphinx and its extensions search each page some fifty times, a sixth of a build.

    docutils starts a generator for every node and passes each result up through all of them.
    """

    def findall(  # type: ignore[override]
        self, condition: Any = None, *args: Any, **kwargs: Any
    ) -> Iterator[nodes.Node]:
        if args or kwargs:
            return super().findall(condition, *args, **kwargs)
        if condition is None or isinstance(condition, type):
            return _of_class(self, condition or nodes.Node)
        return filter(condition, _of_class(self, nodes.Node))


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
