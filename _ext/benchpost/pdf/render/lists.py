"""Lists of every kind."""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes

from benchpost.pdf.render.design import most_columns
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, array, call, join, string

_NUMERALS = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_LONGEST_TIGHT_ITEM = 200


def _elements(node: nodes.Element) -> list[nodes.Element]:
    return [child for child in node.children if isinstance(child, nodes.Element)]


def _listing(function: str, node: nodes.Element, writer: Writer, **options: Code | None) -> Code:
    items = [writer.node(item) for item in node.children]
    paragraphs = node.findall(nodes.paragraph)
    is_tight = all(len(paragraph.astext()) <= _LONGEST_TIGHT_ITEM for paragraph in paragraphs)
    return call("listing", function, *items, tight=is_tight, **options)


@render.register
def _bullets(node: nodes.bullet_list, writer: Writer) -> Code:
    return _listing("list", node, writer, marker="[]" if all(map(_is_task, node)) else None)


def _is_task(item: nodes.Node) -> bool:
    first = item.next_node(nodes.inline)
    return first is not None and "bp-task" in first["classes"]


@render.register
def _numbers(node: nodes.enumerated_list, writer: Writer) -> Code:
    numeral = _NUMERALS.get(node.get("enumtype", ""), "1")
    opening = "(" if node.get("prefix") == "(" else ""
    closing = ")" if node.get("suffix") == ")" else "."
    start = str(node.get("start", 1))
    start = start if start.isdecimal() and len(start) < 10 else "1"
    numbering = string(opening + numeral + closing)
    return _listing("enum", node, writer, numbering=numbering, start=str(int(start)))


@render.register
def _columns(node: addnodes.hlist, writer: Writer) -> Code:
    cells = [array([1, False, writer.children(column)]) for column in _elements(node)]
    count = max(1, min(len(cells), most_columns(node)))
    cells += [array([1, False, ""])] * (-len(cells) % count)
    return join(call("side-by-side", *cells[at : at + count]) for at in range(0, len(cells), count))


@render.register
def _parts(
    node: nodes.list_item
    | nodes.definition_list
    | nodes.definition_list_item
    | nodes.field_list
    | nodes.field
    | nodes.option_list
    | nodes.option_list_item,
    writer: Writer,
) -> Code:
    return writer.children(node)


@render.register
def _term(node: nodes.term | nodes.field_name, writer: Writer) -> Code:
    parts = [call("strong", writer.children(node))]
    sibling = node.next_node(descend=False, siblings=True)
    while isinstance(sibling, nodes.classifier):
        parts += [string(" : "), call("emph", writer.children(sibling))]
        sibling = sibling.next_node(descend=False, siblings=True)
    return call("term", join(parts))


@render.register
def _classifier(node: nodes.classifier, writer: Writer) -> Code:
    return ""  # Printed with its term.


@render.register
def _description(
    node: nodes.definition | nodes.field_body | nodes.description | addnodes.desc_content,
    writer: Writer,
) -> Code:
    return call("indented", writer.children(node))


@render.register
def _options(node: nodes.option_group, writer: Writer) -> Code:
    return call("term", call("raw", string(node.astext())))
