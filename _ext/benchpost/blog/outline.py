"""What a listing needs from a page's text: title, summary, picture and length."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes

from benchpost.blog import summaries
from benchpost.core.inline import NODES
from benchpost.core.nodes import details, embed
from benchpost.core.state import PageStore
from benchpost.site.posts import Run, plain_text
from benchpost.util import formulas

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.site.posts import Excerpt
    from benchpost.util.inline import Tag

_STYLES: dict[type[nodes.Node], Tag] = {kind: tag for tag, kind in NODES.items()}
_UNSEEN = (nodes.Invisible, nodes.raw, nodes.system_message)
_NOT_QUOTED = (
    *(nodes.image, nodes.footnote_reference, nodes.citation_reference),
    *(nodes.raw, nodes.comment, nodes.system_message, embed),
)
_MORE = re.compile(r"\s*(?:more|truncate)\s*", re.IGNORECASE)
_ABOUT_THE_POST = re.compile(
    r"(?:to cite|please cite|(?:authors?|contributors?|date|published|tags)\s*[:：]|[作著]者[:：]"
    r"|(?:posted|written|translated) by|(?:figure|fig\.|table|[图図表]) ?\d+ ?[:：.])",
    re.IGNORECASE,
)
_LOOSE_BIBTEX = re.compile(r"@\w+\{|\w+ ?= ?\{")
_FOREIGN_MARKUP = re.compile(r"""\{\{[<%]|^(?:import .*["'];?$|export const |<[A-Z]|\{/\*)""")
_BADGE = re.compile(r"shields\.io|badge|^data:", re.IGNORECASE)
_MIN_WIDTH = 60
_MIN_PIXELS = 100
_PARAGRAPHS_TRIED = 15


@dataclass(frozen=True)
class Outline:
    title: str = ""
    excerpt: Excerpt = ()
    image: str = ""
    minutes: int = 0
    roles: list[nodes.Element] = field(default_factory=list)
    """The nodes of the excerpt whose text is known only once all pages are read."""
    chart: str = ""
    """The file of its first benchmark chart."""


class Outlines(PageStore[Outline]):
    name = "benchpost-outlines"


def outline(doctree: nodes.document, *, is_post: bool) -> Outline:
    """Take the title, summary and picture from a page, and the reading time from a post."""
    roles: list[nodes.Element] = []
    title = doctree.next_node(nodes.title)
    return Outline(
        plain_text(summaries.tidy(_runs(title, Run(""), []))) if title else "",
        _above_marker(doctree, roles) or _first_real_paragraph(doctree, roles),
        _first_picture(doctree),
        summaries.minutes_to_read(" ".join(_texts(doctree))) if is_post else 0,
        roles,
        _first_chart(doctree),
    )


def _texts(root: nodes.Element) -> Iterator[str]:
    waiting = list(root.children)
    while waiting:
        node = waiting.pop()
        if isinstance(node, nodes.Text):
            yield node
        elif not isinstance(node, _UNSEEN):
            waiting += node.children


def _blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    """The blocks of the running text: nothing from inside figures, tables, notes or folds."""
    for node in parent.children:
        is_wrapper = isinstance(node, nodes.section | nodes.container | nodes.compound)
        if isinstance(node, details) or not isinstance(node, nodes.Element):
            continue
        if is_wrapper and "design_component" not in node and "bp-benchmark" not in node["classes"]:
            yield from _blocks(node)
        else:
            yield node


def _is_marker(node: nodes.Node) -> bool:
    return isinstance(node, nodes.comment) and bool(_MORE.fullmatch(node.astext()))


def _above_marker(doctree: nodes.document, roles: list[nodes.Element]) -> Excerpt:
    if not any(map(_is_marker, doctree.findall(nodes.comment))):
        return ()
    above: list[tuple[str, nodes.Node]] = []
    for block in _blocks(doctree):
        if isinstance(block, nodes.paragraph | nodes.block_quote):
            above += [("", paragraph) for paragraph in block.findall(nodes.paragraph)]
        elif isinstance(block, nodes.bullet_list | nodes.enumerated_list):
            above += [("• ", paragraph) for paragraph in block.findall(nodes.paragraph)]
        if _is_marker(block) or (
            above and above[-1][1] is block and any(map(_is_marker, block.children))
        ):
            quoted = ((bullet, summaries.tidy(_runs(p, Run(""), roles))) for bullet, p in above)
            kept = ((mark, runs) for mark, runs in quoted if runs and not _is_foreign(runs))
            return tuple(summaries.tidy([Run(mark), *runs]) for mark, runs in kept)
    return ()


def _first_real_paragraph(doctree: nodes.document, roles: list[nodes.Element]) -> Excerpt:
    """Posts often open with a language bar, a list of authors or a request for citation."""
    best: tuple[Run, ...] = ()
    paragraphs = (block for block in _blocks(doctree) if isinstance(block, nodes.paragraph))
    with_text = (p for p in paragraphs if any(map(str.strip, _texts(p))))
    for paragraph in islice(with_text, _PARAGRAPHS_TRIED):
        runs = summaries.tidy(_runs(paragraph, Run(""), roles))
        text = "".join(run.text for run in runs)
        if _ABOUT_THE_POST.match(text) or _LOOSE_BIBTEX.match(text) or _is_mostly_names(runs, text):
            continue
        if _is_foreign(runs):
            continue
        is_sentence = bool(re.search(r"[.!?。！？…][\"”’)）]?$|[.!?] |[。！？]", text))
        if is_sentence or (summaries.width(text) >= _MIN_WIDTH and text[-1] not in ":："):
            return (summaries.shorten(runs),)
        best = best or runs
    return (summaries.shorten(best),) if best else ()


def _is_foreign(runs: tuple[Run, ...]) -> bool:
    """Whether a paragraph shows a shortcode or MDX, of which the build has warned."""
    return bool(_FOREIGN_MARKUP.search("".join(r.text for r in runs if "code" not in r.styles)))


def _is_mostly_names(runs: tuple[Run, ...], text: str) -> bool:
    unlinked = "".join(run.text for run in runs if not run.href)
    marks = [run for run in runs if "sup" in run.styles]
    is_links = sum(map(str.isalpha, unlinked)) * 4 < len(text) and not text.endswith((".", "。"))
    return not text or is_links or (bool(marks) and marks[0] is runs[0])


def _runs(parent: nodes.Node, look: Run, roles: list[nodes.Element]) -> Iterator[Run]:
    for node in parent.children:
        if _is_marker(node):
            return
        if not isinstance(node, nodes.Element):
            yield look.saying(node.astext())
        elif isinstance(node, _NOT_QUOTED) or node.get("tag") == "del":
            continue
        elif _is_role(node):
            roles.append(_detached(node))
            yield replace(look, text=node.astext() or "?", role=len(roles))
        else:
            style = _STYLES.get(type(node))
            styles = (*look.styles, style) if style and style not in look.styles else look.styles
            plain = formulas.as_text(node["mathml"]) if node.get("mathml") else ""
            yield from _runs(node, Run("", styles, _href(node) or look.href, plain=plain), roles)


def _is_role(node: nodes.Element) -> bool:
    if not isinstance(node, addnodes.pending_xref):
        return False
    return "href" not in node or not node["refexplicit"]


def _href(node: nodes.Element) -> str:
    if isinstance(node, nodes.reference) and "refid" in node:
        return f"#{node['refid']}"
    return str(node.get("href") or node.get("refuri") or "")


def _detached(node: nodes.Element) -> nodes.Element:
    """A copy that can be stored without dragging its whole document along."""
    copy = node.deepcopy()
    for part in copy.findall():
        part.document = None  # type: ignore[assignment]
    return copy


def _first_picture(doctree: nodes.document) -> str:
    for image in doctree.findall(nodes.image):
        pixels = re.fullmatch(r"(\d+)(?:px)?", str(image.get("width") or image.get("height")))
        is_icon = pixels and int(pixels[1]) < _MIN_PIXELS
        is_themed = {"only-dark", "bp-drawing"}.intersection(image["classes"])
        if not (is_icon or is_themed or _BADGE.search(image["uri"])):
            return str(image["uri"])
    return ""


def _first_chart(doctree: nodes.document) -> str:
    charts = (box for box in doctree.findall(nodes.container) if "bp-chart" in box["classes"])
    return next((image["uri"] for chart in charts for image in chart.findall(nodes.image)), "")
