"""A whole page: its title, its sections and their headings."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from benchpost.core.inline import readable_text
from benchpost.pdf.addresses import anchor_name
from benchpost.pdf.render.blocks import is_unboxed
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.links import place_footnotes
from benchpost.pdf.render.writer import Writer, ancestors, has_right_to_left, render
from benchpost.pdf.syntax import Code, ascii_string, call, join, string

_OPENING = 10_000
_ENOUGH_TO_MATCH = 60


@dataclass(frozen=True)
class RenderedPage:
    """A page as Typst code."""

    name: str
    """The title as plain text."""
    anchors: Code
    title: Code
    body: Code
    text: str
    """All of the page as plain text."""

    def opens_with(self, summary: str) -> bool:
        """True if the page starts with this summary, so that it need not be printed again."""
        words, opening = ("".join(text.split()) for text in (summary, self.text[:_OPENING]))
        return words.rstrip("…")[:_ENOUGH_TO_MATCH] in opening


def render_page(doctree: nodes.document, writer: Writer) -> RenderedPage:
    """Render a doctree, with its title apart from its body."""
    writer.footnotes = place_footnotes(doctree)
    text = doctree.astext()
    writer.has_right_to_left = has_right_to_left(text)
    top = _top(writer.docname)
    if (section := title_section(doctree)) is None:
        name = writer.docname.rpartition("/")[2]
        return RenderedPage(name, top, text_code(name), writer.children(doctree), text)
    anchors, title = heading_text(section, writer)
    at = doctree.index(section)
    body = writer.blocks([*doctree[:at], *section[1:], *doctree[at + 1 :]])
    parts = (part for part in section[0].children if not isinstance(part, nodes.footnote_reference))
    name = " ".join("".join(map(readable_text, parts)).split())
    return RenderedPage(name, join([top, anchors]), title, body, text)


def plain_page(page: RenderedPage, docname: str) -> RenderedPage:
    """The page as unformatted text, for when Typst rejects it."""
    paragraphs = (call("p", text_code(text)) for text in page.text.split("\n\n"))
    return RenderedPage(page.name, _top(docname), text_code(page.name), join(paragraphs), page.text)


def _top(docname: str) -> Code:
    return call("anchor", ascii_string(anchor_name(docname)))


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
        writer.pending_heading, heading = heading, ""
    body = writer.children(node, 1)
    unclaimed, writer.pending_heading = writer.pending_heading, ""
    return join([heading, unclaimed, body])


def _starts_with_table(siblings: list[nodes.Node]) -> bool:
    first = next((node for node in siblings if not isinstance(node, nodes.Invisible)), None)
    if isinstance(first, nodes.container) and is_unboxed(first):
        return _starts_with_table(first.children)
    return isinstance(first, nodes.table)
