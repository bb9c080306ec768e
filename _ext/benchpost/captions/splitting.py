"""Give captions and pictures their own paragraphs where no blank line set them off."""

from __future__ import annotations

from itertools import pairwise

from docutils import nodes
from sphinx.util.nodes import NodeMatcher

from benchpost.captions.labels import read_label
from benchpost.captions.text import GRAPHICS, is_graphic, is_picture, text_of, trim
from benchpost.core.nodes import summary


def split_at_pictures(document: nodes.document) -> None:
    """Split each paragraph in which text, a picture and a caption follow line by line."""
    graphics = filter(is_graphic, NodeMatcher(*GRAPHICS).findall(document))
    holders = {id(p): p for p in map(_paragraph_of, graphics) if p is not None}
    for paragraph in holders.values():
        runs = _runs(paragraph)
        if len(runs) < 3 or not any(map(_is_caption, runs[2:])):
            continue
        paragraph[:] = runs[0]
        rest = [nodes.paragraph("", "", *run, classes=paragraph["classes"]) for run in runs[1:]]
        line = paragraph.line
        for previous, part in pairwise([paragraph, *rest]):
            line = line and line + text_of(previous).count("\n")
            part.source, part.line = paragraph.source, line
        for part in (paragraph, *rest):
            part["caption_group"] = id(paragraph)
            trim(part)
        after = paragraph.parent.index(paragraph) + 1
        paragraph.parent[after:after] = rest


def _paragraph_of(node: nodes.Node) -> nodes.paragraph | None:
    while isinstance(node, nodes.Inline):
        node = node.parent
    return node if isinstance(node, nodes.paragraph) and not isinstance(node, summary) else None


def _runs(paragraph: nodes.paragraph) -> list[list[nodes.Node]]:
    """Text and pictures by turns. What is neither goes with what follows it."""
    runs: list[list[nodes.Node]] = []
    waiting: list[nodes.Node] = []
    were_pictures = None
    for child in paragraph.children:
        waiting.append(child)
        if (are_pictures := is_picture(child)) or text_of(child).strip():
            if were_pictures and not are_pictures and not _starts_a_line(waiting):
                waiting[:0] = runs.pop() if len(runs) > 1 else []  # An icon, within a sentence.
            elif are_pictures != were_pictures:
                runs.append([])
            runs[-1] += waiting
            waiting, were_pictures = [], are_pictures
    if runs:
        runs[-1] += waiting
    return runs


def _starts_a_line(run: list[nodes.Node]) -> bool:
    return "".join(map(text_of, run)).lstrip(" ").startswith("\n")


def _is_caption(run: list[nodes.Node]) -> bool:
    return read_label("".join(map(text_of, run))) is not None
