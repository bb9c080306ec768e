"""Sections and their headings."""

from __future__ import annotations

from docutils import nodes

from benchpost.pdf.render.blocks import is_transparent
from benchpost.pdf.render.writer import Writer, ancestors, render
from benchpost.pdf.syntax import Code, call, join, string


def title_section(doctree: nodes.Element) -> nodes.section | None:
    """The section whose heading is the page's title."""
    first = next((child for child in doctree if isinstance(child, nodes.section)), None)
    return first if first is not None and _has_title(first) else None


def _has_title(section: nodes.section) -> bool:
    return bool(section.children) and isinstance(section[0], nodes.title)


def heading_text(section: nodes.Element, writer: Writer) -> tuple[Code, Code]:
    """A section's anchors, and its title.

    The contents repeat the title, so no anchor may stay inside it.
    """
    title = section[0]
    inside = map(writer.anchors, title.findall(nodes.Element))
    anchors = join([writer.anchors(section), *inside])
    return anchors, join([_number(section, writer), writer.run(title.children)])


def _number(section: nodes.Element, writer: Writer) -> Code:
    """The number that a ``:numbered:`` toctree gives."""
    numbers = writer.env.toc_secnumbers.get(writer.docname, {})
    is_first = isinstance(section.parent, nodes.document)
    own = next((numbers[f"#{name}"] for name in section["ids"] if f"#{name}" in numbers), None)
    number = own or (numbers.get("") if is_first else None)
    return string(".".join(map(str, number)) + ". ") if number else ""


@render.register
def _section(node: nodes.section, writer: Writer) -> Code:
    if not _has_title(node):
        return writer.children(node)
    *parents, doctree = ancestors(node)
    top = title_section(doctree)
    depth = 2 + sum(isinstance(parent, nodes.section) and parent is not top for parent in parents)
    anchors, title = heading_text(node, writer)
    heading = call(
        "section",
        title,
        level=writer.level + depth - 1,
        depth=depth,
        outlined=depth <= writer.contents_depth,
        **writer.language,
    )
    heading = join([anchors, heading])
    if _starts_with_table(node[1:]):
        writer.held_heading, heading = heading, ""
    body = writer.children(node, 1)
    unclaimed, writer.held_heading = writer.held_heading, ""
    return join([heading, unclaimed, body])


def _starts_with_table(siblings: list[nodes.Node]) -> bool:
    first = next((node for node in siblings if not isinstance(node, nodes.Invisible)), None)
    if isinstance(first, nodes.container) and is_transparent(first):
        return _starts_with_table(first.children)
    return isinstance(first, nodes.table)
