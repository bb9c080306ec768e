"""Turn paragraphs such as "Table 1: Results" into the caption of a neighbouring table or picture.

The table or picture is the caption's *subject*. Captions are first given their own paragraphs,
then paired with subjects, then moved into them.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import NodeMatcher

from benchpost.captions.doctree import (
    GRAPHICS,
    attach_caption,
    drop_start,
    is_graphic,
    is_picture,
    text_of,
    trim,
    unwrap,
)
from benchpost.captions.labels import Label, read_label
from benchpost.captions.numbering import caption_of
from benchpost.core import pipeline
from benchpost.core.nodes import details, html_block, summary

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

_PANEL_LABEL_LENGTH = 60
_SKIPPED = (nodes.Invisible, nodes.system_message)

_ABOVE, _BELOW = -1, 1


class AdoptCaptions(SphinxTransform):
    """Attach each typed caption to its subject, and store its label as ``typed_label``."""

    default_priority = pipeline.ADOPT_CAPTIONS

    def apply(self, **kwargs: object) -> None:
        _split_at_pictures(self.document)
        captions = []
        for node in list(filter(_may_be_a_caption, self.document.findall(nodes.TextElement))):
            if isinstance(node, nodes.paragraph):
                captions += [node] if _label_of(node) else []
            elif label := read_label(text_of(node)):
                _take_label(node.parent, node, label)
        for paragraph in captions:
            _separate_from_subject(paragraph)
        for container in {
            id(container): container for container in map(_container_of, captions)
        }.values():
            _adopt_in(container)
        if captions and (marks := self.document.autofootnote_refs):
            # A caption has moved above its table, and footnotes are numbered in this order.
            in_order = self.document.findall(nodes.footnote_reference)
            order = {id(mark): place for place, mark in enumerate(in_order)}
            marks.sort(key=lambda mark: order.get(id(mark), len(order)))


def _may_be_a_caption(node: nodes.Node) -> bool:
    if isinstance(node, nodes.paragraph | nodes.caption):
        return True
    return isinstance(node, nodes.title) and isinstance(node.parent, nodes.table)


def _label_of(node: nodes.Node) -> Label | None:
    if not isinstance(node, nodes.paragraph) or isinstance(node, summary):
        return None
    first = next((child for child in node.children if text_of(child).strip()), None)
    if first is None or isinstance(first, nodes.literal | nodes.reference):
        return None
    return read_label(text_of(node))


def _separate_from_subject(paragraph: nodes.paragraph) -> None:
    """Give a caption its own paragraph where no blank line set it off."""
    parent = paragraph.parent
    if isinstance(parent, nodes.entry) and len(parent) == 1 and _move_out_of_last_row(parent):
        return
    read = [i for i, child in enumerate(paragraph.children) if text_of(child).strip()]
    before, after = paragraph.children[: read[0]], paragraph.children[read[-1] + 1 :]
    for part, side in ((before, 0), (after, 1)):
        if any(map(is_picture, part)):
            # By position: docutils would remove the first text that is equal.
            paragraph[:] = paragraph[: -len(part)] if side else paragraph[len(part) :]
            pictures = nodes.paragraph("", "", *part)
            pictures.source, pictures.line = paragraph.source, paragraph.line
            trim(pictures)
            pictures["caption_group"] = paragraph["caption_group"] = id(paragraph)
            parent.insert(parent.index(paragraph) + side, pictures)


def _move_out_of_last_row(entry: nodes.entry) -> bool:
    """Move a caption out of a table's last row, and return True if it was moved.

    Markdown reads a line directly under a table as one more row. A table that is left with a
    single picture is replaced by that picture.
    """
    row = entry.parent
    table = row.parent.parent.parent
    is_alone = row[0] is entry and not any(text_of(c) or is_picture(c) for c in row.children[1:])
    if not is_alone or row is not row.parent[-1] or not isinstance(row.parent, nodes.tbody):
        return False
    cells = [cell for cell in table.findall(nodes.entry) if cell.parent is not row]
    if not any(text_of(cell) or is_picture(cell) for cell in cells):
        return False
    row.parent.remove(row)
    subject: nodes.Element = table
    if len(cells) == 1 and len(cells[0]) == 1 and is_picture(cells[0]):
        assert isinstance(cells[0][0], nodes.Element)
        table.parent.replace(table, subject := cells[0][0])
    caption = entry[0]
    assert isinstance(caption, nodes.Element)
    subject["caption_group"] = caption["caption_group"] = id(caption)
    subject.parent.insert(subject.parent.index(subject) + 1, caption)
    return True


def _is_wrapper(node: nodes.Node) -> bool:
    """True for a div or quotation that does not separate a caption from its subject."""
    if isinstance(node, nodes.block_quote):
        return len(node) == 1
    return isinstance(node, html_block) and not isinstance(node, details)


def _container_of(node: nodes.Element) -> nodes.Element:
    parent = node.parent
    return _container_of(parent) if _is_wrapper(parent) else parent


def _blocks_in(parent: nodes.Element) -> Iterator[nodes.Element]:
    for child in parent.children:
        if isinstance(child, nodes.Element) and not isinstance(child, _SKIPPED):
            yield from (
                _blocks_in(child) if _is_wrapper(child) and not _is_panels(child) else [child]
            )


def _is_panels(node: nodes.Element) -> bool:
    """True for a div of several pictures with a few words each, such as "(a) before"."""
    pictures = sum(1 for _ in node.findall(nodes.image)) if _is_wrapper(node) else 0
    if pictures < 2 or len(text_of(node)) > pictures * _PANEL_LABEL_LENGTH:
        return False
    return not any(
        _label_of(n) or isinstance(n, nodes.table | nodes.figure) for n in node.findall()
    )


def _describe(node: nodes.Element) -> _Block:
    group = node.attributes.pop("caption_group", id(node.parent) if _is_wrapper(node.parent) else 0)
    if label := _label_of(node):
        return _Block("caption", label.series, group)
    if isinstance(node, nodes.table) and caption_of(node) is None:
        return _Block("subject", "figure" if _holds_pictures(node) else "table", group)
    if isinstance(node, nodes.paragraph | nodes.image | nodes.reference | nodes.raw) and is_picture(
        node
    ):
        return _Block("subject", "figure", group)
    return _Block("subject", "figure", group) if _is_panels(node) else _Block("other")


def _holds_pictures(table: nodes.table) -> bool:
    return any(map(is_picture, table.findall(nodes.entry)))


def _adopt_in(container: nodes.Element) -> None:
    members = list(_blocks_in(container))
    blocks = [_describe(member) for member in members]
    pairs = _pair(blocks)
    taken = set(pairs.values())
    for at, paragraph in enumerate(members):
        label = _label_of(paragraph) if blocks[at].role == "caption" else None
        if label and at in pairs:
            subjects = [members[i] for i in sorted(_with_siblings(members, at, pairs[at], taken))]
            _adopt(subjects, paragraph, label)
        elif (
            label
            and label.is_certain
            and label.number
            and not isinstance(container, nodes.list_item)
        ):
            paragraph["typed_label"] = label
            paragraph["is_lone_caption"] = True


def _with_siblings(
    members: list[nodes.Element], at: int, subject: int, taken: set[int]
) -> Iterator[int]:
    """The index of the subject, and of the pictures next to it in the caption's div."""
    yield subject
    parent, step = members[at].parent, subject - at
    while (
        _is_wrapper(parent) and 0 <= subject + step < len(members) and subject + step not in taken
    ):
        both = (members[subject], members[subject + step])
        if not all(node.parent is parent and is_picture(node) for node in both):
            return
        taken.add(subject := subject + step)
        yield subject


def _adopt(subjects: list[nodes.Element], paragraph: nodes.Element, label: Label) -> None:
    assert isinstance(paragraph, nodes.TextElement)
    parent, index = subjects[0].parent, subjects[0].parent.index(subjects[0])
    for subject in subjects:
        parent.remove(subject)
    captioned = attach_caption(subjects, paragraph)
    parent.insert(index, captioned)
    caption = caption_of(captioned)
    assert caption is not None
    _take_label(captioned, caption, label)
    for key in ("ids", "names"):
        captioned[key] += paragraph[key]
    assert captioned.document is not None
    captioned.document.ids.update(dict.fromkeys(paragraph["ids"], captioned))
    if "permalink" in paragraph:
        captioned["permalink"] = paragraph["permalink"]
    _remove_with_wrappers(paragraph, captioned)


def _take_label(captioned: nodes.Element, caption: nodes.TextElement, label: Label) -> None:
    captioned["typed_label"] = label
    drop_start(caption, label.length)
    unwrap(caption)
    trim(caption)


def _remove_with_wrappers(node: nodes.Element, captioned: nodes.Element) -> None:
    """Remove a caption and any wrappers left empty. Labels above it move above its subject."""
    parent = node.parent
    end = start = parent.index(node)
    while start and isinstance(parent[start - 1], nodes.target):
        start -= 1
    targets = parent.children[start:end]
    del parent[start : end + 1]
    index = captioned.parent.index(captioned)
    captioned.parent[index:index] = targets
    if _is_empty_wrapper(parent):
        _remove_with_wrappers(parent, captioned)


def _is_empty_wrapper(node: nodes.Element) -> bool:
    is_wrapper = isinstance(node, html_block | nodes.block_quote)
    return is_wrapper and not node.children and "html_id" not in node


def _split_at_pictures(document: nodes.document) -> None:
    """Split each paragraph in which text, a picture and a caption follow line by line."""
    graphics = filter(is_graphic, NodeMatcher(*GRAPHICS).findall(document))
    holders = {id(p): p for p in map(_paragraph_of, graphics) if p is not None}
    for paragraph in holders.values():
        runs = _text_and_picture_runs(paragraph)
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


def _text_and_picture_runs(paragraph: nodes.paragraph) -> list[list[nodes.Node]]:
    """Alternating runs of text and of pictures. Other nodes join the run that follows."""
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


@dataclass(frozen=True)
class _Block:
    """What pairing needs to know about one block of a page."""

    role: str
    """``caption``, ``subject`` or ``other``."""
    series: str = ""
    group: int = 0
    """Blocks that the author put in one paragraph or div share a group; 0 is none."""


def _pair(blocks: Sequence[_Block]) -> dict[int, int]:
    """Decide which neighbour each caption belongs to: a map from caption index to subject index."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def choices(at: int) -> list[int]:
        near = (i for i in (at + _ABOVE, at + _BELOW) if 0 <= i < len(blocks) and i not in taken)
        fits = {i: _fit(blocks[at], blocks[i]) for i in near if blocks[i].role == "subject"}
        return [i for i, fit in fits.items() if fit == max(fits.values())]

    def assign(at: int, subject: int) -> None:
        pairs[at] = subject
        taken.add(subject)

    captions = [at for at, block in enumerate(blocks) if block.role == "caption"]
    # Best fits first, so that a caption with no subject of its own takes no other's.
    for least in ((True, True), (True, False), (False, True), (False, False)):
        for at in [*captions, *reversed(captions)]:
            found = [] if at in pairs else choices(at)
            if len(found) == 1 and _fit(blocks[at], blocks[found[0]]) >= least:
                assign(at, found[0])
    usual_side = _BELOW if sum(subject - at for at, subject in pairs.items()) > 0 else _ABOVE
    for at in captions:
        if at not in pairs and (found := choices(at)):
            assign(at, at + usual_side if len(found) > 1 else found[0])
    return pairs


def _fit(caption: _Block, subject: _Block) -> tuple[bool, bool]:
    return bool(caption.group) and caption.group == subject.group, caption.series == subject.series
