"""What rendering one page needs to know and remember."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, singledispatch
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from docutils import nodes
from docutils.utils import get_source_line

from benchpost.pdf.addresses import anchor_name, is_remote
from benchpost.pdf.render.direction import directed
from benchpost.pdf.source import Place
from benchpost.pdf.syntax import Code, call, join, string, unprinted
from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.pdf.addresses import Addresses
    from benchpost.pdf.pictures import Room
    from benchpost.pdf.source import Source
    from benchpost.util.problems import Problem

MAX_DEPTH = 30
"""Of nodes within nodes. Typst gives up on the whole file not far beyond it."""

_UNPRINTED_CLASSES = frozenset({"only-dark", "bp-web-only"})
_ALIGNMENTS = {
    f"{prefix}{side}": side
    for prefix in ("bp-align-", "align-", "text-", "sd-text-")
    for side in ("left", "center", "right")
}

TextMode = Literal["prose", "code", "verbatim"]


@singledispatch
def render(node: nodes.Node, writer: Writer) -> Code:
    """The code for a node without its anchors. Call ``Writer.node`` instead."""
    assert isinstance(node, nodes.Element)
    message = f"the PDF has no form for a {type(node).__name__} node"
    writer.warn(node, message, "put it inside {only} html, or accept its plain text")
    if isinstance(source := node.get("code"), str) and not node.children:  # As diagrams keep it.
        return writer.node(nodes.literal_block(source, source, language="none"))
    content = writer.children(node)
    return content if isinstance(node, nodes.Inline) else call("p", content)


@dataclass
class Writer:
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
    """Whether any of the page's letters run that way."""
    footnotes: dict[nodes.footnote_reference, nodes.footnote] = field(default_factory=dict)
    """Those that go to the foot of the page, by the reference that takes them there."""
    held_heading: Code = ""
    """A heading that the next table must take with it if it turns the page."""
    _anchored: set[str] = field(default_factory=set)
    _depth: int = 0

    def node(self, node: nodes.Node) -> Code:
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
        code = directed(node, code) if self.has_right_to_left else code
        if code and node.line and not isinstance(node, nodes.Inline):
            code = self.source.mark(code, self.place(node))
        return join([anchors, code])

    def children(self, node: nodes.Element, start: int = 0) -> Code:
        inside = node.children[start:]
        holds_text = isinstance(node, nodes.TextElement)
        return join([self.anchors(node), self.run(inside) if holds_text else self.blocks(inside)])

    def run(self, siblings: Iterable[nodes.Node]) -> Code:
        return join(map(self.node, siblings))

    def blocks(self, siblings: Iterable[nodes.Node]) -> Code:
        """Pictures and links may stand among blocks; each run of them is a paragraph."""
        parts = []
        for is_inline, group in groupby(siblings, _is_inline):
            members = list(group)
            parts.append(self.paragraph(members) if is_inline else self.run(members))
        return join(parts)

    def paragraph(self, members: list[nodes.Node], function: str = "p") -> Code:
        if not (content := self.run(members)):
            return ""
        if side := _side_for_pictures(members):
            return call("pictures", side, content)
        return call(function, content)

    def anchors(self, node: nodes.Element) -> Code:
        """The node's anchors, the first time that they are asked for."""
        names = [name for name in node["ids"] if name not in self._anchored]
        self._anchored.update(names)
        return join(call("anchor", unprinted(anchor_name(self.docname, name))) for name in names)

    @contextmanager
    def text_as(self, mode: TextMode) -> Iterator[None]:
        earlier = self.mode
        self.mode = earlier if earlier == "verbatim" else mode
        try:
            yield
        finally:
            self.mode = earlier

    def place(self, node: nodes.Node) -> Place:
        source, _ = get_source_line(node)
        line = next((one.line for one in (node, *ancestors(node)) if one.line), 1)
        return Place(_path(source) if source else self.source.start.path, line)

    def warn(self, node: nodes.Node, message: str, remedy: str, kind: Kind = Kind.PDF) -> None:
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
    return _UNPRINTED_CLASSES.isdisjoint(node["classes"])


def _is_inline(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Text | nodes.Inline)


def alignment(node: nodes.Element) -> str | None:
    """The side that a node's own classes or attributes ask for."""
    sides = (_ALIGNMENTS.get(name) for name in (*node["classes"], f"align-{node.get('align')}"))
    return next(filter(None, sides), None)


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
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
