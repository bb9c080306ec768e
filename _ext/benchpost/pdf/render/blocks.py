"""Paragraphs, and the blocks that hold them."""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes
from sphinx.locale import admonitionlabels

from benchpost.core import nodes as own
from benchpost.pdf.render import design, figures
from benchpost.pdf.render.writer import Writer, alignment, render
from benchpost.pdf.syntax import Code, call, join, string

_TONES = {
    **dict.fromkeys(("tip", "hint", "success"), "success"),
    **dict.fromkeys(("warning", "caution", "attention", "important"), "warning"),
    **dict.fromkeys(("danger", "error"), "danger"),
}
_PARAGRAPH_STYLES = {"bp-card-title": "small-title", "bp-card-details": "table-notes"}
TABLE_NOTES = "bp-benchmark-notes"
MOST_UNBROKEN_ROWS = 15
_CHART = "bp-chart"
_BOX_CLASSES = frozenset({TABLE_NOTES, "bp-cards", "bp-card"})
_LONGEST_LEAD_IN = 250
_LONGEST_JUSTIFIED = 30


def is_unboxed(node: nodes.Element) -> bool:
    """True if a node's content is laid out directly on the page, not inside a box."""
    if isinstance(node, nodes.container):
        is_panel = isinstance(node, own.details) or "design_component" in node
        return not is_panel and _BOX_CLASSES.isdisjoint(node["classes"])
    return isinstance(node, nodes.section | nodes.document | nodes.compound)


def _aligned(node: nodes.Element, code: Code) -> Code:
    side = alignment(node)
    return call("aligned", side, code) if side and code else code


@render.register
def _paragraph(node: nodes.paragraph, writer: Writer) -> Code:
    function = "lead-in" if _introduces_next(node) else "p"
    function = next(filter(None, map(_PARAGRAPH_STYLES.get, node["classes"])), function)
    code = writer.paragraph(node.children, function)
    return _aligned(node, call("ragged", code) if code and _justifies_badly(node) else code)


def _justifies_badly(node: nodes.paragraph) -> bool:
    """Whether a command or an address would leave wide gaps in a justified line."""
    texts = (child.astext() for child in node if isinstance(child, nodes.literal | nodes.reference))
    return any(len(text) > _LONGEST_JUSTIFIED and ("/" in text or "--" in text) for text in texts)


def _introduces_next(node: nodes.paragraph) -> bool:
    """Whether it ends in a colon, or is a line that serves as a heading or a table's title."""
    if not node.children or not isinstance(node.parent, nodes.section):
        return False
    visible = [child for child in node.children if child.astext().strip()]
    is_bold = len(visible) == 1 and isinstance(visible[0], nodes.strong)
    text = node.astext().rstrip()
    if node is node.parent[-1] or len(text) > _LONGEST_LEAD_IN:
        return False
    following = node.next_node(descend=False, siblings=True)
    names_table = isinstance(following, nodes.table) and not following.next_node(nodes.title)
    return is_bold or names_table or text.endswith((":", "："))


@render.register
def _container(node: nodes.container, writer: Writer) -> Code:
    if node.get("literal_block"):
        return figures.captioned_code(node, writer)
    if "design_component" in node:
        return _aligned(node, design.component(node, writer))
    if node.get("tag") == "hr":
        return "rule"
    if "bp-cards" in node["classes"]:
        return design.columns(node, writer)
    if _CHART in node["classes"]:
        return figures.chart(node, writer)
    if any(map(figures.is_panel, node.children)):
        return _aligned(node, figures.with_panels(node, writer))
    code = writer.children(node)
    if TABLE_NOTES in node["classes"]:
        return call("table-notes", code, sticky=_leads_to_chart(node))
    return _aligned(node, code)


def _leads_to_chart(notes: nodes.container) -> bool:
    """Whether the notes stand between a chart and a table that is short enough to move with it."""
    following = notes.next_node(descend=False, siblings=True)
    is_chart = isinstance(following, nodes.Element) and _CHART in following["classes"]
    return is_chart and len(list(notes.parent.findall(nodes.row))) <= MOST_UNBROKEN_ROWS


@render.register
def _group(
    node: nodes.compound
    | nodes.decoration
    | nodes.header
    | nodes.footer
    | nodes.docinfo
    | nodes.authors
    | addnodes.glossary
    | addnodes.acks,
    writer: Writer,
) -> Code:
    return writer.children(node)


@render.register
def _lone_text(node: nodes.subtitle | nodes.caption, writer: Writer) -> Code:
    return call("p", writer.children(node))


@render.register
def _centered(node: addnodes.centered, writer: Writer) -> Code:
    return call("aligned", "center", call("strong", writer.children(node)))


@render.register
def _rubric(node: nodes.rubric | nodes.title | own.summary, writer: Writer) -> Code:
    """A title that starts no section."""
    following = node.next_node(descend=False, siblings=True)
    if isinstance(following, nodes.footnote) and following in writer.footnotes.values():
        return ""  # Its footnotes have moved to the foot of the page.
    return call("small-title", writer.children(node))


def _admonition(node: nodes.Element, writer: Writer) -> Code:
    names = [node.tagname, *(name.rpartition("-")[2] for name in node["classes"])]
    tone = next(filter(None, map(_TONES.get, names)), "info")
    return design.panel(node, writer, tone, str(admonitionlabels.get(node.tagname, "")))


# These two are mix-ins, which a type annotation cannot name as nodes.
render.register(nodes.Admonition, _admonition)
render.register(nodes.Bibliographic, _lone_text)


@render.register
def _version_note(node: addnodes.versionmodified, writer: Writer) -> Code:
    return call("panel", None, writer.children(node))


@render.register
def _aside(node: nodes.topic | nodes.sidebar | nodes.system_message, writer: Writer) -> Code:
    return design.panel(node, writer, "neutral")


@render.register
def _details(node: own.details, writer: Writer) -> Code:
    return design.panel(node, writer)


@render.register
def _block_quote(node: nodes.block_quote, writer: Writer) -> Code:
    return call("quotation", writer.children(node))


@render.register
def _attribution(node: nodes.attribution, writer: Writer) -> Code:
    return call("aligned", "end", join([string("— "), writer.children(node)]))


@render.register
def _line_block(node: nodes.line_block, writer: Writer) -> Code:
    is_nested = isinstance(node.parent, nodes.line_block)
    return call("verse", writer.children(node), nested=is_nested)


@render.register
def _line(node: nodes.line, writer: Writer) -> Code:
    return call("p", writer.children(node) or string("\N{NO-BREAK SPACE}"))


@render.register
def _transition(node: nodes.transition, writer: Writer) -> Code:
    return "" if "footnotes" in node["classes"] else "rule"


@render.register
def _comment(node: nodes.comment, writer: Writer) -> Code:
    # autosummary hides its table in a kind of comment.
    return writer.blocks(child for child in node.children if isinstance(child, nodes.table))


@render.register
def _invisible(
    node: nodes.substitution_definition
    | nodes.pending
    | nodes.meta
    | addnodes.index
    | addnodes.highlightlang
    | addnodes.tabular_col_spec
    | addnodes.toctree,
    writer: Writer,
) -> Code:
    return ""
