"""Find text that refers to a table or figure which the page does not have."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.captions.mentions import unmatched_mentions
from benchpost.captions.numbering import Numbers, follows_sphinx
from benchpost.checks.source_lines import line_with
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.captions.mentions import Mention

# What to count on a page with no numbered captions. A table is often a screenshot.
_CANDIDATES = {"table": (nodes.table, nodes.image), "figure": (nodes.image,)}
_OWNER_BEFORE = re.compile(
    r"(?:\b(?:paper|report|article|study)['’]s|\btheir|et al\.(?:['’]s|,)) $"
)
_OWNER_AFTER = re.compile(r" (?:of|in|from) [A-Z][\w-]+ (?:et al|\(\d{4})")
_KIND_OF_TABLE = re.compile(r"\b(?:hash|page|look-?up|routing|symbol|embedding|block|database) $")


def check_mentions(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report the first mention of each missing table or figure."""
    if Numbers.name not in env.domaindata or follows_sphinx(env, env.docname):
        return  # The site loads only a part of Benchpost.
    first = {
        (one.series, one.number): one
        for one in reversed(unmatched_mentions(doctree))
        if one.series in _CANDIDATES and not _follows_a_link(one) and not _means_another(one)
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
            line = line_with(mention.node.parent, mention.text.partition("\n")[0])
            yield Problem(Kind.MENTION, message, remedy, line), mention.node


def _means_another(mention: Mention) -> bool:
    """True for "their Table 2", "Table 2 of Lee et al." and "a page table 4 levels deep"."""
    before = mention.node[max(0, mention.start - 40) : mention.start].replace("\n", " ")
    after = mention.node[mention.end : mention.end + 60].replace("\n", " ")
    is_a_thing = mention.text.islower() and _KIND_OF_TABLE.search(before)
    return bool(is_a_thing or _OWNER_BEFORE.search(before) or _OWNER_AFTER.match(after))


def _follows_a_link(mention: Mention) -> bool:
    """True for "[the paper](…), Table 2", which means the paper's table."""
    siblings = mention.node.parent.children
    index = next(place for place, node in enumerate(siblings) if node is mention.node)
    before = siblings[index - 1] if index else None
    is_link = isinstance(before, nodes.Element) and ("refuri" in before or "reftarget" in before)
    return is_link and mention.node[: mention.start].strip(" ,(") in ("", "'s", "’s")
