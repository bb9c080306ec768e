import pickle
import random
from typing import Any

import docutils
import pytest
from docutils import nodes
from sphinx.util.nodes import NodeMatcher

from benchpost.core.speed.document import document


def assert_finds_as_docutils(tree, condition):
    found, expected = tree.findall(condition), nodes.Node.findall(tree, condition)
    assert [id(node) for node in found] == [id(node) for node in expected] != []


def test_searching_gives_what_docutils_gives(tree):
    assert isinstance(tree, document)
    kinds = (nodes.paragraph, nodes.Inline, nodes.Text, nodes.document)
    matchers = (
        NodeMatcher(nodes.strong, nodes.entry),
        NodeMatcher(nodes.Element, href=Any),
        NodeMatcher(nodes.Text, nodes.literal),
        NodeMatcher(href="#t"),
    )
    for condition in (None, *kinds, *matchers, lambda n: len(n) == 1):
        assert_finds_as_docutils(tree, condition)
    assert next(tree.findall(include_self=False)) is tree[0]
    for kind in (*kinds, nodes.Element, nodes.image):
        assert tree.next_node(kind) is nodes.Node.next_node(tree, kind)


@pytest.mark.skipif(docutils.__version_info__[:2] < (0, 23), reason="it needs docutils 0.23")
def test_searching_for_a_tuple_of_classes(tree):
    assert_finds_as_docutils(tree, (nodes.strong, nodes.entry))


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


CONDITIONS = (nodes.strong, nodes.Inline, NodeMatcher(nodes.strong), lambda node: len(node) == 1)
CHANGES = (
    lambda node: None,
    lambda node: node.parent.remove(node),
    lambda node: node.replace_self(nodes.inline("", "", nodes.strong("", "new"))),
    lambda node: node.parent.insert(0, nodes.Text("before")),
    lambda node: node.parent.parent.append(nodes.strong("", "after")),
    lambda node: setattr(node.parent, "children", list(node.parent.children)),
    lambda node: setattr(node, "children", [nodes.strong("", "inside")]),
)


def test_a_search_goes_on_as_docutils_does_while_its_caller_changes_the_tree(saved):
    def found(findall, seed):
        tree, choose, texts = pickle.loads(saved), random.Random(seed).choice, []
        for _ in range(4):
            search = findall(tree, choose(CONDITIONS))
            for _, node in zip(range(15), search, strict=False):
                texts.append(node.pformat())
                is_inline = isinstance(node, nodes.Inline) and node.parent and node.parent.parent
                if is_inline and node in node.parent.children:
                    choose(CHANGES)(node)
        return texts, tree.pformat()

    for seed in range(200):
        assert found(document.findall, seed) == found(nodes.Node.findall, seed), seed
