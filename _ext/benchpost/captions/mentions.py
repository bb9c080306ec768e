"""Link "Table 2" in running text to that table."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform

from benchpost.captions.labels import NUMBER, WORD, normalise_number, series_of
from benchpost.captions.numbering import Numbers, follows_sphinx
from benchpost.core import pipeline
from benchpost.core.nodes import summary

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

# The look-behind keeps out words that merely end in 表 or 图, such as 代表 and 试图.
_MENTION = re.compile(
    rf"(?<![A-Za-z代列发發试試意地视視企仪外量报指合构構])"
    rf"{WORD}s?\s*(?P<number>{NUMBER})(?![\dA-Za-z%]|[.,]\d)"
)
_FURTHER = re.compile(rf"(?:,? and |, | & |[和与と、])(?P<number>{NUMBER})(?![\w%]|[.,]\d)")
_ELSEWHERE = re.compile(
    r"\)?\s+(?:of|in|from)\s+(?:\[|(?:[\w'’-]+\s+){0,4}?(?:paper|report|article|study|blog|post)\b"
    r"|(?:the|our|their)?\s*$)(?<!this post)(?<!this blog)(?<!this article)"
)
_NOT_PROSE = (
    nodes.reference,
    addnodes.pending_xref,
    nodes.literal,
    nodes.FixedTextElement,
    nodes.math,
    nodes.raw,
    nodes.rubric,
    nodes.system_message,
    summary,
)


@dataclass(frozen=True)
class Mention:
    """A reference such as "Table 2" in a text node."""

    series: str
    number: str
    text: str
    node: nodes.Text
    start: int
    end: int


def mentions(doctree: nodes.Element) -> Iterator[Mention]:
    """Every mention of a table or figure of this page that is not a link."""
    for node in doctree.findall(nodes.Text):
        for match in _MENTION.finditer(node):
            if not _is_prose(node) or _ELSEWHERE.match(node, match.end()):
                continue
            if _is_in_a_file_name(match):
                continue
            if not match["number"][0].isdigit() and not re.search(r"^[A-Z]\S*\s", match[0]):
                continue  # "FigureS", "table I made".
            series = series_of(match)
            yield Mention(series, normalise_number(match["number"]), match[0], node, *match.span())
            is_plural, last = re.match(r"\w+s\b", match[0]), match
            while is_plural and (further := _FURTHER.match(node, last.end())):
                last, number = further, further["number"]
                yield Mention(
                    series, normalise_number(number), number, node, *further.span("number")
                )


def _is_in_a_file_name(match: re.Match[str]) -> bool:
    """True in "run/fig1.jpg" and "kv_table3.json", but not in "Fig1/Fig2"."""
    if not match[0].isascii() or len(match[0].split()) > 1:
        return False
    before, after = match.string[: match.start()][-1:], match.string[match.end() : match.end() + 40]
    is_joined = before == "_" or (before == "/" and match[0].islower())
    return is_joined or bool(re.match(r"[_/](?![A-Z])|[\w-]*\.[a-z]{2,5}\b", after, re.ASCII))


def unmatched_mentions(doctree: nodes.document) -> list[Mention]:
    """The mentions of tables and figures that the page does not have."""
    return [mention for mention in mentions(doctree) if mention.number[0].isdigit()]


def _is_prose(text: nodes.Text) -> bool:
    node = text.parent
    while node is not None:
        is_heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
        if is_heading or isinstance(node, _NOT_PROSE):
            return False
        if "is_lone_caption" in node.attributes:
            return False
        node = node.parent
    return True


class LinkMentions(SphinxTransform):
    """Replace each mention with a link, if the page has that table or figure."""

    default_priority = pipeline.LINK_MENTIONS

    def apply(self, **kwargs: object) -> None:
        if follows_sphinx(self.env, self.env.docname):
            return
        ids: dict[tuple[str, str], str] = {}
        for id_, numbered in Numbers.of(self.env)[self.env.docname].items():
            if numbered.number:
                ids.setdefault((numbered.series, numbered.number), id_)
                ids.setdefault((numbered.series, _strip_part_letter(numbered.number)), id_)
        by_text: dict[int, list[Mention]] = {}
        for mention in mentions(self.document) if ids else ():
            by_text.setdefault(id(mention.node), []).append(mention)
        for found in by_text.values():
            text = found[0].node
            # By identity: equal texts may stand side by side.
            index = next(i for i, child in enumerate(text.parent.children) if child is text)
            text.parent[index : index + 1] = list(_linked(text, found, ids))


def _strip_part_letter(number: str) -> str:
    return re.sub(r"(?<=\d)[a-z]$", "", number)


def _linked(
    text: str, found: list[Mention], ids: Mapping[tuple[str, str], str]
) -> Iterator[nodes.Node]:
    done = 0
    for mention in found:
        keys = ((mention.series, n) for n in (mention.number, _strip_part_letter(mention.number)))
        if id_ := next((ids[key] for key in keys if key in ids), None):
            yield nodes.Text(text[done : mention.start])
            yield nodes.reference("", mention.text, refid=id_, internal=True)
            done = mention.end
    yield nodes.Text(text[done:])
