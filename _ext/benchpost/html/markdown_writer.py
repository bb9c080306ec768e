"""A resolved doctree as GitHub's Markdown. A node of an unknown kind gives its content."""

from __future__ import annotations

import re
from functools import singledispatch
from itertools import count, groupby

from docutils import nodes
from sphinx import addnodes

from benchpost.core import nodes as own
from benchpost.util.markdown import as_line, escape, link

_INLINE = (nodes.Text, nodes.Inline)
_INLINE_BY_CLASS_ONLY = (nodes.raw, nodes.target, addnodes.desc_signature)
_MARKS = {"del": "~~", "s": "~~"}


def to_markdown(doctree: nodes.document, byline: str = "") -> str:
    """The page, with a line of Markdown below its title."""
    text = _blocks(doctree)
    title, _, rest = text.partition("\n\n") if text.startswith("# ") else ("", "", text)
    return "\n\n".join(filter(None, (title, byline, rest))) + "\n"


def _is_inline(node: nodes.Node) -> bool:
    return isinstance(node, _INLINE) and not isinstance(node, _INLINE_BY_CLASS_ONLY)


def _blocks(parent: nodes.Node, between: str = "\n\n") -> str:
    parts: list[str] = []
    for is_inline, group in groupby(parent.children, _is_inline):
        children = list(group)
        parts += [as_line("".join(map(inline, children)))] if is_inline else map(block, children)
    return between.join(filter(None, parts))


def _hanging(marker: str, text: str, indent: str) -> str:
    return marker + re.sub(r"\n(?=.)", f"\n{indent}", text)


@singledispatch
def block(node: nodes.Node) -> str:
    """One block, with no blank line around it."""
    return _blocks(node)


@block.register
def _hidden_block(
    node: nodes.comment | nodes.system_message | nodes.substitution_definition,
) -> str:
    return ""


@block.register
def _raw_block(node: nodes.raw) -> str:
    return inline(node).strip()


@block.register
def _paragraph(node: nodes.paragraph) -> str:
    if node.get("toctree"):  # Sphinx wraps its lists in a paragraph.
        return _blocks(node)
    return as_line(content(node))


@block.register
def _signature(node: addnodes.desc_signature) -> str:
    return inline(nodes.literal("", node.astext()))


@block.register
def _title(node: nodes.title | nodes.rubric | nodes.term | nodes.field_name) -> str:
    level, section = 0, node.parent
    while isinstance(node, nodes.title) and isinstance(section, nodes.section):
        level, section = level + 1, section.parent
    text = content(node).strip()
    return f"{'#' * min(level, 6)} {text}" if level else text and f"**{text}**"


@block.register
def _code_block(node: nodes.literal_block | nodes.doctest_block) -> str:
    code, language = node.astext().rstrip("\n"), node.get("language") or ""
    fence = _fence_for(code, 3)
    return f"{fence}{'' if language in ('default', 'none') else language}\n{code}\n{fence}"


@block.register
def _math_block(node: nodes.math_block) -> str:
    number = f" ({node['number']})" if node.get("number") else ""
    return f"$$\n{node.astext().strip()}\n$${number}"


@block.register
def _list(node: nodes.bullet_list | nodes.enumerated_list) -> str:
    items, is_numbered = [], isinstance(node, nodes.enumerated_list)
    for number, item in zip(count(int(node.get("start", 1))), node.children):
        marker = f"{number}. " if is_numbered else "- "
        items.append(_hanging(marker, _blocks(item), " " * len(marker)))
    return "\n".join(items)


@block.register
def _lines(node: nodes.line_block) -> str:
    return _blocks(node, "\\\n")


def _quote(node: nodes.Element) -> str:
    return "\n".join(f"> {line}".rstrip() for line in _blocks(node).split("\n"))


block.register(nodes.block_quote, _quote)
block.register(nodes.Admonition, _quote)


@block.register
def _rule(node: nodes.transition) -> str:
    return "---"


@block.register
def _note(node: nodes.footnote | nodes.citation) -> str:
    label, *body = node.children
    text = "\n\n".join(filter(None, map(block, body)))
    if isinstance(node, nodes.citation):
        return f"\\[{content(label)}\\] {text}"
    return _hanging(f"[^{label.astext()}]: ", text, "    ")


@block.register
def _table(node: nodes.tgroup) -> str:
    """Markdown has one row of headers, and no spans. A cell that spans several is in each."""
    parts = {type(part): _grid(part) for part in node.children if part.children}
    head, body = parts.get(nodes.thead, []), parts.get(nodes.tbody, [])
    columns = range(max((max(row, default=0) + 1 for row in (*head, *body)), default=0))
    headers = (dict.fromkeys(filter(None, (row.get(n) for row in head))) for n in columns)
    lines = [
        [" / ".join(names) for names in headers],
        ["---" for _ in columns],
        *([row.get(n, "") for n in columns] for row in body),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _grid(part: nodes.Node) -> list[dict[int, str]]:
    rows: list[dict[int, str]] = [{} for _ in part.children]
    for top, row in enumerate(part.children):
        left = 0
        for entry in row.children:
            assert isinstance(entry, nodes.Element)
            while left in rows[top]:
                left += 1
            text = _cell(entry).replace("|", r"\|")
            for cells in rows[top : top + 1 + entry.get("morerows", 0)]:
                cells |= dict.fromkeys(range(left, left + 1 + entry.get("morecols", 0)), text)
    return rows


def _cell(entry: nodes.Element) -> str:
    """No block can start in a cell, so a line such as ``4.5`` needs no escape."""
    only = entry.children[0] if len(entry.children) == 1 else None
    if type(only) in (nodes.Text, nodes.paragraph):
        return content(entry).strip()
    return re.sub(r"\n+", "<br>", _blocks(entry))


def _fence_for(code: str, least: int) -> str:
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
    fence, gap = _fence_for(code, 1), " " * ("`" in code)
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
