"""Text and inline nodes as GitHub's Markdown. A node of an unknown kind gives its content."""

from __future__ import annotations

import re
from functools import singledispatch

from docutils import nodes

from benchpost.core import nodes as own

# An underscore within a word, as in train_batch_size, means nothing to Markdown.
_SPECIAL = re.compile(r"[\\`*\[\]$~]|<(?=\S)|&(?=#?\w+;)|_(?:(?<![^\W_]_)|(?![^\W_]))")
_MAY_BE_SPECIAL = re.compile(r"[\\`*\[\]$~<&_]")  # Far quicker to search for.
_UNSAFE_IN_URL = re.compile(r"[ ()<>\\]")
_MARKS = {"del": "~~", "s": "~~"}


def escape(text: str) -> str:
    """Text on one line, which Markdown reads as nothing but text unless it starts the line."""
    line = text.replace("\n", " ")
    return _SPECIAL.sub(r"\\\g<0>", line) if _MAY_BE_SPECIAL.search(line) else line


def link(text: str, url: str) -> str:
    """A link whose text is Markdown already."""
    return f"[{text}]({_UNSAFE_IN_URL.sub(lambda match: f'%{ord(match[0]):02X}', url)})"


def fence_for(code: str, least: int) -> str:
    """More backticks than ``code`` has in a row."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def content(node: nodes.Node) -> str:
    """A node's children, as one line."""
    # Most are text, for which dispatching would take longer than the work.
    return "".join(
        [escape(n.astext()) if type(n) is nodes.Text else inline(n) for n in node.children]
    )


@singledispatch
def inline(node: nodes.Node) -> str:
    """One node of a line."""
    return escape(node.astext()) if isinstance(node, nodes.Text) else content(node)


def _marked(node: nodes.Element, mark: str) -> str:
    """Marks must touch the text that they are around."""
    text = content(node)
    return text.replace(text.strip(), f"{mark}{text.strip()}{mark}", 1) if text.strip() else text


@inline.register
def _unseen(node: nodes.comment | nodes.system_message) -> str:
    return ""


@inline.register
def _emphasis(node: nodes.emphasis | nodes.strong) -> str:
    return _marked(node, "**" if isinstance(node, nodes.strong) else "*")


@inline.register
def _element(node: own.html_inline) -> str:
    if node["tag"] in ("sub", "sup"):
        return f"<{node['tag']}>{content(node)}</{node['tag']}>"
    return _marked(node, _MARKS.get(node["tag"], ""))


@inline.register
def _script(node: nodes.subscript | nodes.superscript) -> str:
    return f"<{node.tagname[:3]}>{content(node)}</{node.tagname[:3]}>"


@inline.register
def _code(node: nodes.literal) -> str:
    code = node.astext().replace("\n", " ")
    fence, gap = fence_for(code, 1), " " * ("`" in code)
    return f"{fence}{gap}{code}{gap}{fence}" if code else ""


@inline.register
def _formula(node: nodes.math) -> str:
    return f"${' '.join(node.astext().split())}$"


@inline.register
def _reference(node: nodes.reference) -> str:
    url = node.get("refuri") or ("refid" in node and f"#{node['refid']}")
    text = content(node)
    is_enlargement = any(
        isinstance(one, nodes.image) and one["uri"] == url for one in node.children
    )
    return link(text, url) if url and text and not is_enlargement else text


@inline.register
def _note_reference(node: nodes.footnote_reference) -> str:
    return f"[^{node.astext()}]"


@inline.register
def _image(node: nodes.image) -> str:
    """The HTML writer has given it its address in the website."""
    is_twin = "only-dark" in node["classes"]
    return "" if is_twin else "!" + link(escape(node.get("alt", "")), node["uri"])


@inline.register
def _line_break(node: own.line_break) -> str:
    return "<br>"


@inline.register
def _raw(node: nodes.raw) -> str:
    is_icon = "sd-octicon" in node.astext() or "sd-material-icon" in node.astext()
    return node.astext() if "html" in node.get("format", "").split() and not is_icon else ""
