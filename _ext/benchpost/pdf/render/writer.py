"""The state for rendering one page, and the ``render`` function that each node type extends."""

from __future__ import annotations

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, singledispatch
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from unicodedata import bidirectional

from docutils import nodes
from docutils.utils import get_source_line

from benchpost.pdf.addresses import anchor_name, is_remote
from benchpost.pdf.source import Place
from benchpost.pdf.syntax import Code, ascii_string, call, join, string
from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.pdf.addresses import Addresses
    from benchpost.pdf.pictures import Room
    from benchpost.pdf.source import Source
    from benchpost.util.problems import Problem

MAX_DEPTH = 30
"""The deepest nesting of nodes. A little beyond it, Typst rejects the whole file."""

_UNPRINTED_CLASSES = frozenset({"only-dark", "bp-web-only"})
_ALIGNMENTS = {
    f"{prefix}{side}": side
    for prefix in ("bp-align-", "align-", "text-", "sd-text-")
    for side in ("left", "center", "right")
}

TextMode = Literal["prose", "code", "verbatim"]

_GUESSED = (nodes.paragraph, nodes.bullet_list, nodes.enumerated_list, nodes.block_quote)


@singledispatch
def render(node: nodes.Node, writer: Writer) -> Code:
    """The code for a node, without its anchors. Call it through ``Writer.node``.

    This default handles node types that have no registered function.
    """
    assert isinstance(node, nodes.Element)
    message = f"the PDF has no form for a {type(node).__name__} node"
    writer.warn(node, message, "put it inside {only} html, or accept its plain text")
    if isinstance(source := node.get("code"), str) and not node.children:  # As diagrams keep it.
        return writer.node(nodes.literal_block(source, source, language="none"))
    content = writer.children(node)
    return content if isinstance(node, nodes.Inline) else call("p", content)


@dataclass
class Writer:
    """Renders the nodes of one page as Typst code."""

    env: BuildEnvironment
    docname: str
    source: Source
    addresses: Addresses
    folder: Path
    """Where the pictures go."""
    room: Room
    language: dict[str, Code]
    level: int
    """The level of the page's title among the file's headings."""
    contents_depth: int
    problems: list[Problem] = field(default_factory=list)
    mode: TextMode = "prose"
    has_right_to_left: bool = False
    """True if the page has any right-to-left letter."""
    footnotes: dict[nodes.footnote_reference, nodes.footnote] = field(default_factory=dict)
    """The footnotes printed at the foot of the page, by their first reference."""
    pending_heading: Code = ""
    """A heading that must move with the next table if that goes on a landscape page."""
    _anchored: set[str] = field(default_factory=set)
    _depth: int = 0

    def node(self, node: nodes.Node) -> Code:
        """The code for a node, with its anchors and its source line."""
        if not isinstance(node, nodes.Element):
            return render(node, self)
        if not is_printed(node):
            return ""
        anchors = self.anchors(node)
        self._depth += 1
        try:
            code = render(node, self) if self._depth <= MAX_DEPTH else self._flattened(node)
        finally:
            self._depth -= 1
        code = _with_direction(node, code) if self.has_right_to_left else code
        if code and node.line and not isinstance(node, nodes.Inline):
            code = self.source.mark(code, self.place(node))
        return join([anchors, code])

    def children(self, node: nodes.Element, start: int = 0) -> Code:
        """The code for a node's children, from index ``start``."""
        inside = node.children[start:]
        holds_text = isinstance(node, nodes.TextElement)
        return join([self.anchors(node), self.run(inside) if holds_text else self.blocks(inside)])

    def run(self, siblings: Iterable[nodes.Node]) -> Code:
        """The code for some nodes, one after another."""
        return join(map(self.node, siblings))

    def blocks(self, siblings: Iterable[nodes.Node]) -> Code:
        """The code for block content. Each run of inline nodes in it becomes a paragraph."""
        parts = []
        for is_inline, group in groupby(siblings, _is_inline):
            members = list(group)
            parts.append(self.paragraph(members) if is_inline else self.run(members))
        return join(parts)

    def paragraph(self, members: list[nodes.Node], function: str = "p") -> Code:
        """Inline nodes wrapped in the Typst ``function``, or aligned if they are only pictures."""
        if not (content := self.run(members)):
            return ""
        if side := _side_for_pictures(members):
            return call("pictures", side, content)
        return call(function, content)

    def anchors(self, node: nodes.Element) -> Code:
        """The node's anchors, the first time that they are asked for."""
        names = [name for name in node["ids"] if name not in self._anchored]
        self._anchored.update(names)
        return join(call("anchor", ascii_string(anchor_name(self.docname, name))) for name in names)

    @contextmanager
    def text_as(self, mode: TextMode) -> Iterator[None]:
        """Render text in another mode for a while. Verbatim text stays verbatim."""
        earlier = self.mode
        self.mode = earlier if earlier == "verbatim" else mode
        try:
            yield
        finally:
            self.mode = earlier

    def place(self, node: nodes.Node) -> Place:
        """The file and line of a node."""
        source, _ = get_source_line(node)
        line = next((one.line for one in (node, *ancestors(node)) if one.line), 1)
        return Place(_path(source) if source else self.source.start.path, line)

    def warn(self, node: nodes.Node, message: str, remedy: str, kind: Kind = Kind.PDF) -> None:
        """Record a problem at a node."""
        self.problems.append(self.place(node).problem(kind, message, remedy))

    def _flattened(self, node: nodes.Element) -> Code:
        message = f"this is nested more than {MAX_DEPTH} levels deep and is printed as plain text"
        self.warn(node, message, "nest it less")
        text = string(" ".join(node.astext().split()))
        return text if isinstance(node, nodes.Inline) else call("p", text)


@cache
def _path(source: str) -> Path:
    # autodoc writes "module.py:docstring of name".
    return Path(source.partition(":docstring of ")[0]).absolute()


def is_printed(node: nodes.Element) -> bool:
    """False for nodes that are only for the website or for dark mode."""
    return _UNPRINTED_CLASSES.isdisjoint(node["classes"])


def _is_inline(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Text | nodes.Inline)


def alignment(node: nodes.Element) -> str | None:
    """The side that a node's own classes or attributes ask for."""
    sides = (_ALIGNMENTS.get(name) for name in (*node["classes"], f"align-{node.get('align')}"))
    return next(filter(None, sides), None)


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    """A node's parent, grandparent and so on."""
    while (node := node.parent) is not None:
        yield node


def _side_for_pictures(members: list[nodes.Node]) -> str | None:
    """Pictures with no text beside them are centred, unless the page says otherwise."""
    if any(text.strip() for member in members for text in member.findall(nodes.Text)):
        return None
    pictures = [picture for member in members for picture in member.findall(nodes.image)]
    if not pictures or any(is_remote(picture["uri"]) for picture in pictures):
        return None
    for node in (pictures[0], *ancestors(pictures[0])):
        if side := alignment(node):
            return side
        if isinstance(node, nodes.entry):
            return None
    return "center"


def has_right_to_left(text: str) -> bool:
    """True if the text has any right-to-left letter."""
    return any(bidirectional(character) in ("R", "AL") for character in set(text))


def _with_direction(node: nodes.Element, code: Code) -> Code:
    """Follow HTML's ``dir``, or else the letters of a block that is mostly Arabic or Hebrew."""
    attributes: dict[str, str] = node.get("html_attributes", {})
    direction = attributes.get("dir", "").lower()
    if direction not in ("ltr", "rtl"):
        is_guessed = isinstance(node, _GUESSED) and _is_mostly_right_to_left(node.astext())
        direction = "rtl" if is_guessed else ""
    return call("text", code, dir=direction) if direction and code else code


def _is_mostly_right_to_left(text: str) -> bool:
    kinds = Counter(map(bidirectional, text))
    return kinds["R"] + kinds["AL"] > kinds["L"]
