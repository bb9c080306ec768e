"""Make real captions of those that authors typed above or below a table or picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.captions.attach import attach_caption
from benchpost.captions.labels import Label, read_label
from benchpost.captions.numbering import caption_of
from benchpost.captions.pairing import Block, pair
from benchpost.captions.splitting import split_at_pictures
from benchpost.captions.text import drop_start, is_picture, text_of, trim, unwrap
from benchpost.core import pipeline
from benchpost.core.nodes import details, html_block, summary

if TYPE_CHECKING:
    from collections.abc import Iterator

_PANEL_LABEL_LENGTH = 60
_SKIPPED = (nodes.Invisible, nodes.system_message)


class AdoptCaptions(SphinxTransform):
    default_priority = pipeline.ADOPT_CAPTIONS

    def apply(self, **kwargs: object) -> None:
        split_at_pictures(self.document)
        captions = []
        for node in list(filter(_may_be_a_caption, self.document.findall(nodes.TextElement))):
            if isinstance(node, nodes.paragraph):
                captions += [node] if _label_of(node) else []
            elif label := read_label(text_of(node)):
                _take_label(node.parent, node, label)
        for paragraph in captions:
            _separate_from_subject(paragraph)
        for flow in {id(flow): flow for flow in map(_flow_of, captions)}.values():
            _adopt_in(flow)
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
    if isinstance(parent, nodes.entry) and len(parent) == 1 and _leave_last_row(parent):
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


def _leave_last_row(entry: nodes.entry) -> bool:
    """A line right under a table is read as its last row. A lone picture may be the only other."""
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
    """Whether a caption and its subject are still neighbours across this node's edge."""
    if isinstance(node, nodes.block_quote):
        return len(node) == 1
    return isinstance(node, html_block) and not isinstance(node, details)


def _flow_of(node: nodes.Element) -> nodes.Element:
    parent = node.parent
    return _flow_of(parent) if _is_wrapper(parent) else parent


def _blocks_in(parent: nodes.Element) -> Iterator[nodes.Element]:
    for child in parent.children:
        if isinstance(child, nodes.Element) and not isinstance(child, _SKIPPED):
            yield from (
                _blocks_in(child) if _is_wrapper(child) and not _is_panels(child) else [child]
            )


def _is_panels(node: nodes.Element) -> bool:
    """A div of several pictures with no more than a few words each, such as "(a) before"."""
    pictures = sum(1 for _ in node.findall(nodes.image)) if _is_wrapper(node) else 0
    if pictures < 2 or len(text_of(node)) > pictures * _PANEL_LABEL_LENGTH:
        return False
    return not any(
        _label_of(n) or isinstance(n, nodes.table | nodes.figure) for n in node.findall()
    )


def _describe(node: nodes.Element) -> Block:
    group = node.attributes.pop("caption_group", id(node.parent) if _is_wrapper(node.parent) else 0)
    if label := _label_of(node):
        return Block("caption", label.series, group)
    if isinstance(node, nodes.table) and caption_of(node) is None:
        return Block("subject", "figure" if _holds_pictures(node) else "table", group)
    if isinstance(node, nodes.paragraph | nodes.image | nodes.reference | nodes.raw) and is_picture(
        node
    ):
        return Block("subject", "figure", group)
    return Block("subject", "figure", group) if _is_panels(node) else Block("other")


def _holds_pictures(table: nodes.table) -> bool:
    return any(map(is_picture, table.findall(nodes.entry)))


def _adopt_in(flow: nodes.Element) -> None:
    members = list(_blocks_in(flow))
    blocks = [_describe(member) for member in members]
    pairs = pair(blocks)
    taken = set(pairs.values())
    for at, paragraph in enumerate(members):
        label = _label_of(paragraph) if blocks[at].role == "caption" else None
        if label and at in pairs:
            subjects = [members[i] for i in sorted(_with_siblings(members, at, pairs[at], taken))]
            _adopt(subjects, paragraph, label)
        elif label and label.is_certain and label.number and not isinstance(flow, nodes.list_item):
            paragraph["typed_label"] = label
            paragraph["is_lone_caption"] = True


def _with_siblings(
    members: list[nodes.Element], at: int, subject: int, taken: set[int]
) -> Iterator[int]:
    """Pictures that share a div with their caption are all its subject."""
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
    """Targets just above a caption go above its subject, which is what they point to."""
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
