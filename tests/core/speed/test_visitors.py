import itertools
from unittest.mock import Mock

import pytest
from docutils import nodes
from sphinx.util.docutils import SphinxTranslator, new_document

from benchpost.core.speed import visitors

REQUESTS = (
    *(nodes.SkipNode, nodes.SkipChildren, nodes.SkipSiblings),
    *(nodes.SkipDeparture, nodes.StopTraversal),
)


class Recorder(nodes.NodeVisitor):
    """Notes each call, and makes one request of the walk."""

    def __init__(self, request, step):
        super().__init__(new_document("page"))
        self.request, self.step, self.calls = request, step, []

    def dispatch_visit(self, node):
        self.note("visit", node)

    def dispatch_departure(self, node):
        self.note("depart", node)

    def note(self, action, node):
        self.calls.append((action, id(node)))
        if len(self.calls) == self.step:
            raise self.request


@pytest.mark.parametrize("name", ["walk", "walkabout"])
def test_walking_obeys_every_request_as_docutils_does(tree, name):
    def outcome(walk, request, step):
        visitor = Recorder(request, step)
        try:
            return walk(tree, visitor), visitor.calls
        except nodes.TreePruningException as escaped:
            return type(escaped), visitor.calls

    steps = range(2 * len(list(tree.findall())) + 1)
    for case in itertools.product(REQUESTS, steps):
        assert outcome(getattr(visitors, name), *case) == outcome(
            getattr(nodes.Node, name), *case
        ), case


@pytest.mark.parametrize("base", [nodes.NodeVisitor, SphinxTranslator])
def test_each_node_reaches_the_method_that_its_visitor_would_choose(tree, base):
    def calls(walkabout):
        log = []
        names = ("visit_Inline", "visit_strong", "depart_Element", "depart_Text")
        methods = {
            name: lambda _, node, name=name: log.append((name, id(node)))
            for name in (*names, "unknown_visit", "unknown_departure")
        }
        arguments = (Mock(),) if base is SphinxTranslator else ()
        walkabout(tree, type("Visitor", (base,), methods)(new_document("page"), *arguments))
        return log

    assert calls(visitors.walkabout) == calls(nodes.Node.walkabout) != []
