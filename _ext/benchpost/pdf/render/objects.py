"""Descriptions of functions, classes and the like, as autodoc writes them."""

from __future__ import annotations

from docutils import nodes
from sphinx import addnodes

from benchpost.pdf.render import code
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, call, join


@render.register
def _parts(
    node: addnodes.desc | addnodes.desc_addname | addnodes.desc_annotation | addnodes.desc_type,
    writer: Writer,
) -> Code:
    return writer.children(node)


@render.register
def _parameter(
    node: addnodes.desc_parameter | addnodes.desc_type_parameter | addnodes.production,
    writer: Writer,
) -> Code:
    return writer.children(node)


@render.register
def _signature(node: addnodes.desc_signature, writer: Writer) -> Code:
    with writer.text_as("code"):
        return call("signature", writer.children(node))


@render.register
def _signature_line(node: addnodes.desc_signature_line, writer: Writer) -> Code:
    return join(["" if node is node.parent[0] else "linebreak()", writer.children(node)])


@render.register
def _name(node: addnodes.desc_name, writer: Writer) -> Code:
    return call("strong", writer.children(node))


@render.register
def _returns(node: addnodes.desc_returns, writer: Writer) -> Code:
    return join([text_code(" → ", "code"), writer.children(node)])


@render.register
def _parameters(
    node: addnodes.desc_parameterlist | addnodes.desc_type_parameter_list | addnodes.desc_optional,
    writer: Writer,
) -> Code:
    opening, closing = "()" if isinstance(node, addnodes.desc_parameterlist) else "[]"
    parts = [text_code(opening, "code")]
    for index, child in enumerate(node.children):
        # An optional group has its comma inside its brackets: f(a[, b]).
        follows = index or (isinstance(node, addnodes.desc_optional) and node is not node.parent[0])
        has_comma = follows and not isinstance(child, addnodes.desc_optional)
        parts += [text_code(", ", "code") if has_comma else "", writer.node(child)]
    return join([*parts, text_code(closing, "code")])


@render.register
def _grammar(node: addnodes.productionlist, writer: Writer) -> Code:
    rules = [rule for rule in node.children if isinstance(rule, nodes.Element)]
    anchors = join(map(writer.anchors, rules))
    return join([anchors, code.marked_up([part for rule in rules for part in rule], writer)])
