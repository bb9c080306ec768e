import itertools
import pickle

import pytest
from docutils import nodes
from sphinx.util.docutils import new_document

from benchpost.speed.document import document
from tests.sites import Site

REQUESTS = (
    *(nodes.SkipNode, nodes.SkipChildren, nodes.SkipSiblings),
    *(nodes.SkipDeparture, nodes.StopTraversal),
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    page = "# T\n\n- *a* **b `c`**\n  > d\n\n| e |\n|---|\n| [f](#t) |\n"
    site = Site(tmp_path_factory.mktemp("document")).write({"index.md": page})
    return pickle.dumps(site.build("dummy").doctree())


@pytest.fixture
def tree(saved):
    return pickle.loads(saved)


def assert_finds_as_docutils(tree, condition):
    found, expected = tree.findall(condition), nodes.Node.findall(tree, condition)
    assert [id(node) for node in found] == [id(node) for node in expected] != []


def test_searching_gives_what_docutils_gives(tree):
    assert isinstance(tree, document)
    kinds = (nodes.paragraph, nodes.Inline, nodes.Text, nodes.document)
    for condition in (None, *kinds, lambda n: len(n) == 1):
        assert_finds_as_docutils(tree, condition)
    assert next(tree.findall(include_self=False)) is tree[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda node: node.append(nodes.image()),
        lambda node: node.replace_self(nodes.image()),
        lambda node: node.children.__setitem__(0, nodes.image()),
        lambda node: setattr(node, "children", [nodes.inline("", "", nodes.image())]),
    ],
)
def test_a_search_sees_what_changed_since_the_last(tree, change):
    assert list(tree.findall(nodes.image)) == []
    change(tree.next_node(nodes.literal))
    assert_finds_as_docutils(tree, nodes.image)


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


def test_walking_obeys_every_request_as_docutils_does(tree):
    def outcome(walk, request, step):
        visitor = Recorder(request, step)
        try:
            return walk(tree, visitor), visitor.calls
        except nodes.TreePruningException as escaped:
            return type(escaped), visitor.calls

    steps = range(2 * len(list(tree.findall())) + 1)
    for case in itertools.product(REQUESTS, steps):
        assert outcome(document.walkabout, *case) == outcome(nodes.Node.walkabout, *case), case
