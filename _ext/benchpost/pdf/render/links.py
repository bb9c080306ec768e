"""Links, footnotes and citations."""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes

from benchpost.pdf.addresses import InternalLink, anchor_name
from benchpost.pdf.render.inline import as_badge
from benchpost.pdf.render.writer import Writer, ancestors, is_printed, render
from benchpost.pdf.syntax import Code, ascii_string, call, join, string

# Typst would print a footnote again wherever these are repeated or measured.
_NO_PLACE_FOR_FOOTNOTES = (nodes.title, nodes.thead, nodes.footnote, nodes.substitution_definition)


def linked(node: nodes.Element, writer: Writer, code: Code) -> Code:
    """The code as a link to where the node leads, if it leads anywhere."""
    if isinstance(node, addnodes.download_reference) and "filename" in node:
        return to(writer.addresses.of_file(f"_downloads/{node['filename']}"), code)
    if "refuri" in node:
        return to(writer.addresses.resolve(writer.docname, node["refuri"]), code)
    return to(InternalLink(writer.docname, node["refid"]), code) if node.get("refid") else code


def to(destination: InternalLink | str | None, code: Code) -> Code:
    """The code as a link to a destination, if there is one."""
    if not destination or not code:
        return code
    if isinstance(destination, str):
        return call("link", ascii_string(destination), code)
    names = (anchor_name(destination.docname, name) for name in (destination.fragment, ""))
    return call("jump", code, *map(ascii_string, dict.fromkeys(names)))


@render.register
def _reference(node: nodes.reference, writer: Writer) -> Code:
    number = ".".join(map(str, node.get("secnumber") or ()))
    content = join([string(f"{number}. ") if number else "", writer.children(node)])
    return linked(node, writer, as_badge(node, content))


def place_footnotes(doctree: nodes.document) -> dict[nodes.footnote_reference, nodes.footnote]:
    """Assign each footnote to its first reference. One with none stays where it is."""
    waiting = {name: note for note in doctree.findall(nodes.footnote) for name in note["ids"]}
    placed: dict[nodes.footnote, nodes.footnote_reference] = {}
    for reference in doctree.findall(nodes.footnote_reference) if waiting else ():
        note = waiting.get(reference.get("refid", ""))
        if note is not None and all(map(_may_hold_footnote, ancestors(reference))):
            placed.setdefault(note, reference)
    return {reference: note for note, reference in placed.items()}


def _may_hold_footnote(node: nodes.Element) -> bool:
    return is_printed(node) and not isinstance(node, _NO_PLACE_FOR_FOOTNOTES)


@render.register
def _footnote_reference(node: nodes.footnote_reference, writer: Writer) -> Code:
    mark = string(node.astext())
    if (note := writer.footnotes.get(node)) is None:
        return linked(node, writer, call("note-mark", mark))
    with writer.text_as("prose"):
        return call("note", mark, _note_text(note, writer))


def _note_text(note: nodes.Element, writer: Writer) -> Code:
    """A note's body, whose first paragraph runs on from its mark."""
    body = [child for child in note.children if not isinstance(child, nodes.label)]
    if body and isinstance(first := body[0], nodes.paragraph):
        return join([writer.anchors(note), writer.children(first), writer.blocks(body[1:])])
    return join([writer.anchors(note), writer.blocks(body)])


@render.register
def _citation_reference(node: nodes.citation_reference, writer: Writer) -> Code:
    return linked(node, writer, string(f"[{node.astext()}]"))


@render.register
def _note(node: nodes.footnote | nodes.citation, writer: Writer) -> Code:
    if node in writer.footnotes.values():
        return ""
    label = node.next_node(nodes.label)
    mark = string(f"[{label.astext()}]") if label is not None else ""
    return call("hanging", mark, _note_text(node, writer))
