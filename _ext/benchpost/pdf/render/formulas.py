"""Inline and displayed maths."""

from __future__ import annotations

from docutils import nodes

from benchpost.graphics.maths import mathml_of
from benchpost.pdf import mathml
from benchpost.pdf.render import code
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.source import Fallback
from benchpost.pdf.syntax import Code, ascii_string, call, string
from benchpost.util.problems import Kind

_REMEDY = "write it more simply; its source is printed instead"
_SURELY_NARROW = 70


@render.register
def _formula(node: nodes.math | nodes.math_block, writer: Writer) -> Code:
    tex = node.astext()
    is_inline = isinstance(node, nodes.math)
    markup = mathml_of(writer.env, node)
    try:
        formula = mathml.to_typst(markup) if markup else None
    except mathml.UnsupportedError as error:
        writer.warn(node, f"cannot print the formula: {error}", _REMEDY, Kind.MATH)
        formula = None
    source = text_code(tex, "code") if is_inline else code.plain(tex)
    if formula is None:
        return source
    if is_inline:
        function = "maths.long-inline" if len(tex) > _SURELY_NARROW else "maths.inline"
        typeset = call(function, f"gap=>{formula.code}", alt=ascii_string(tex))
    else:
        number = _number(node, writer)
        typeset = call(
            "maths.display",
            f"gap=>{formula.code}",
            alt=ascii_string(tex),
            number=string(f"({number})") if number else None,
            has_row_numbers=formula.has_row_numbers,
        )
    fallback = Fallback(source, Kind.MATH, "the formula", _REMEDY)
    return writer.source.guard(typeset, writer.place(node), fallback)


def _number(node: nodes.Element, writer: Writer) -> str:
    """As the website shows it."""
    config = writer.env.config
    if node.get("number") and node["ids"] and config.math_numfig and config.numfig:
        numbers = writer.env.toc_fignumbers.get(writer.docname, {}).get("displaymath", {})
        if parts := numbers.get(node["ids"][0]):
            return str(config.math_numsep).join(".".join(map(str, parts)).rsplit(".", 1))
    return str(node.get("number") or "")
