"""Text and its styles."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes

from benchpost.core import nodes as own
from benchpost.pdf import wrapping
from benchpost.pdf.metadata import language
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, call, join, string

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.pdf.render.writer import TextMode

_SPACES = re.compile(r"[ \t\n\r\f]+")
_OPTION = re.compile(r"((?<!\S)--?[A-Za-z0-9_-]{1,24})")
_WIDE = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"
_LINE_END_IN_CJK = re.compile(f"(?<={_WIDE})\n(?={_WIDE})")

_FUNCTIONS_BY_NODE: dict[type[nodes.Element], str] = {
    nodes.emphasis: "emph",
    nodes.title_reference: "emph",
    addnodes.manpage: "emph",
    nodes.strong: "strong",
    nodes.subscript: "sub",
    nodes.superscript: "super",
}
_FUNCTIONS_BY_TAG = {
    **dict.fromkeys(("del", "s", "strike"), "strike"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("cite", "dfn", "var"), "emph"),
    "mark": "highlight",
    "q": "quote",
    "small": "small",
}
_FUNCTIONS_BY_CLASS = {
    "bp-better": "better",
    "bp-caption-detail": "caption-detail",
    "bp-date": "quiet",
    "bp-mark": "badge",
    "bp-spread": "quiet",
    "bp-unit": "quiet",
    "bp-task": "task",
    "bp-worse": "worse",
    "guilabel": "control",
    "menuselection": "control",
    "versionmodified": "emph",
}
_BADGE_TONES = {
    "primary": "info",
    "info": "info",
    "success": "success",
    "warning": "warning",
    "danger": "danger",
}


def text_code(text: str, mode: TextMode = "prose") -> Code:
    """Text whose spaces collapse as in a browser, unless it is verbatim."""
    if mode == "verbatim":
        return _breakable(map(string, wrapping.pieces(text)))
    if "\n" in text:
        text = _LINE_END_IN_CJK.sub("", text)
    text = _SPACES.sub(" ", text)
    if mode == "code":
        return _breakable(map(_code_piece, wrapping.pieces(text)))
    if not (core := text.strip(" ")):
        return "sp" if text else ""
    before, after = ("sp" if end == " " else "" for end in (text[0], text[-1]))
    return join([before, _breakable(map(string, wrapping.pieces(core))), after])


def _code_piece(piece: str) -> Code:
    """A line must not end at the hyphens of an option, which PDF readers would drop."""
    parts = ((part, call("raw", string(part))) for part in _OPTION.split(piece) if part)
    return join(call("box", code) if _OPTION.fullmatch(part) else code for part, code in parts)


def _breakable(pieces: Iterable[Code]) -> Code:
    return join([part for piece in pieces for part in ("wbr", piece)][1:])


@render.register
def _text(node: nodes.Text, writer: Writer) -> Code:
    return text_code(node.astext(), writer.mode)


def _styled(node: nodes.Element, writer: Writer) -> Code:
    function = next(name for kind, name in _FUNCTIONS_BY_NODE.items() if isinstance(node, kind))
    code = call(function, writer.children(node))
    return call("overhang", code) if "bp-mark" in node["classes"] else code


for _kind in _FUNCTIONS_BY_NODE:
    render.register(_kind, _styled)


@render.register
def _literal(node: nodes.literal | addnodes.desc_inline, writer: Writer) -> Code:
    with writer.text_as("code"):
        code = writer.children(node)
    if writer.has_right_to_left:
        code = call("left-to-right", code)
    return call("key", code) if "kbd" in node["classes"] else code


@render.register
def _span(node: nodes.inline, writer: Writer) -> Code:
    code = writer.children(node)
    function = _FUNCTIONS_BY_TAG.get(node.get("tag", ""))
    for name in node["classes"]:
        function = _FUNCTIONS_BY_CLASS.get(name, function)
    attributes: dict[str, str] = node.get("html_attributes", {})
    if tag := attributes.get("lang"):
        code = call("text", code, **language(tag))
    return as_badge(node, call(function, code) if function else code)


def as_badge(node: nodes.Element, code: Code) -> Code:
    """Wrap what sphinx-design shows as a badge or a button."""
    if not any(name in ("sd-badge", "sd-btn") for name in node["classes"]):
        return code
    colours = (name.rpartition("-")[2] for name in node["classes"] if "-text-" not in name)
    tone = next(filter(None, map(_BADGE_TONES.get, colours)), "neutral")
    return call("badge", code, tone=string(tone))


@render.register
def _line_break(node: own.line_break, writer: Writer) -> Code:
    return "linebreak()"


@render.register
def _abbreviation(node: nodes.abbreviation | nodes.acronym, writer: Writer) -> Code:
    explanation = node.get("explanation")
    # In a signature it explains the / or * among the parameters.
    is_shown = explanation and writer.mode == "prose"
    return join([writer.children(node), text_code(f" ({explanation})") if is_shown else ""])


@render.register
def _plain(
    node: nodes.generated | nodes.problematic | nodes.target | addnodes.pending_xref, writer: Writer
) -> Code:
    return writer.children(node)
