"""Text that sends the reader to a table or figure which is not there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.captions.mentions import unmatched
from benchpost.captions.numbering import Numbers
from benchpost.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.captions.mentions import Mention

# What may be meant on a page that numbers nothing. Tables are often pictures, caption and all.
_CANDIDATES = {"table": (nodes.table, nodes.image), "figure": (nodes.image,)}


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    if Numbers.name not in env.domaindata:
        return  # The site loads only a part of Benchpost.
    first = {
        (one.series, one.number): one
        for one in reversed(unmatched(doctree))
        if one.series in _CANDIDATES and not _follows_a_link(one)
    }
    numbered = Numbers.of(env).get(env.docname, {}).values()
    for (series, number), mention in first.items():
        known = {one.number for one in numbered if one.series == series and one.number}
        if not known:
            count = sum(isinstance(node, _CANDIDATES[series]) for node in doctree.findall())
            known = set(map(str, range(1, count + 1)))
        # "6-8" may be a range, and "2b" a part.
        if not known.issuperset(number.rstrip("abcdefgh").split("-")):
            message = f"the text mentions {series} {number}, which the page does not have"
            remedy = f"correct the number, or give that {series} a caption"
            yield Problem(Kind.MENTION, message, remedy), mention.node


def _follows_a_link(mention: Mention) -> bool:
    """As in "[the paper](…), Table 2", which means the paper's."""
    siblings = mention.node.parent.children
    index = next(place for place, node in enumerate(siblings) if node is mention.node)
    before = siblings[index - 1] if index else None
    is_link = isinstance(before, nodes.Element) and ("refuri" in before or "reftarget" in before)
    return is_link and mention.node[: mention.start].strip(" ,(") in ("", "'s", "’s")
