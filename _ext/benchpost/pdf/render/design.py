"""sphinx-design's components. What the website folds or puts in tabs is printed in full."""

from __future__ import annotations

from fractions import Fraction

from docutils import nodes
from sphinx_design.icons import sd_icon
from sphinx_design.shared import PassthroughTextElement

from benchpost.core import nodes as own
from benchpost.pdf import wrapping
from benchpost.pdf.render import figures, links
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, array, call, join, string
from benchpost.pdf.wrapping import size_hint

_MOST_COLUMNS = 4
_USUAL_COLUMNS = 3
_LONGEST_WORD_IN_MOST_COLUMNS = 14
_TWELFTHS = 12


def panel(node: nodes.Element, writer: Writer, tone: str | None = None, label: str = "") -> Code:
    """A box, titled by its first child if that is a title, and otherwise by ``label``."""
    first = node[0] if node.children else None
    titles = nodes.title if label else nodes.title | nodes.rubric | own.summary
    is_titled = isinstance(first, titles) and node.get("has_title", True)
    title = writer.children(first) if is_titled and isinstance(first, nodes.Element) else None
    body = writer.children(node, int(is_titled))
    size = size_hint(node)
    if title is None and label:
        title, size = string(label), size and size._replace(lines=size.lines + 1)
    return call("panel", title, body, tone=tone and string(tone), size_hint=size and array(size))


def component(node: nodes.container, writer: Writer) -> Code:
    """A tab, dropdown, card or grid."""
    match node["design_component"]:
        case "tab-item" | "dropdown":
            return panel(node, writer)
        case "aside":
            return panel(node, writer, "neutral")
        case "grid-row" | "card-carousel":
            return columns(node, writer)
        case "card":
            return call("side-by-side", array([1, True, writer.children(node)]))
        case "card-title":
            return call("small-title", _card_link(node, writer, writer.run(node.children)))
        case "card-header" | "card-footer":
            return call("quiet", writer.children(node))
        case _:
            return writer.children(node)


def _is_card_link(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and "sd-hide-link-text" in node["classes"]


def _card_link(title: nodes.Element, writer: Writer, code: Code) -> Code:
    """Link a card's title. On the website the whole card is the link."""
    card = title.parent
    while card.parent is not None and not _is_card(card):
        card = card.parent
    link = card[-1].next_node(_is_card_link)
    return links.linked(link, writer, code) if isinstance(link, nodes.reference) else code


@render.register
def _passthrough(node: PassthroughTextElement, writer: Writer) -> Code:
    has_title = node.parent.next_node(_is_card_title) is not None
    return "" if node.next_node(_is_card_link) and has_title else writer.children(node)


def _is_card_title(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and node.get("design_component") == "card-title"


@render.register
def _icon(node: sd_icon, writer: Writer) -> Code:
    return figures.icon(node, node["svg"], writer)


def _count(node: nodes.Element, *prefixes: str) -> int | None:
    """The number in the first class that is one of the prefixes and a number."""
    for prefix in prefixes:
        for name in node["classes"]:
            if name.startswith(prefix) and name[len(prefix) :].isdecimal():
                return int(name[len(prefix) :]) or None
    return None


def most_columns(node: nodes.Element) -> int:
    """How many columns fit side by side without a word overflowing."""
    longest = max(map(len, wrapping.unbreakable_words(node.astext())), default=0)
    return _MOST_COLUMNS if longest <= _LONGEST_WORD_IN_MOST_COLUMNS else _USUAL_COLUMNS


def columns(row: nodes.Element, writer: Writer) -> Code:
    """A grid as a tablet would show it."""
    items = [child for child in row.children if isinstance(child, nodes.Element)]
    count = _count(row, "sd-row-cols-md-", "sd-card-cols-") or min(len(items), _USUAL_COLUMNS)
    count = min(count, most_columns(row))
    lines: list[list[tuple[Fraction, nodes.Element]]] = [[]]
    for item in items:
        twelfths = _count(item, "sd-col-md-")
        share = Fraction(twelfths, _TWELFTHS) if twelfths else Fraction(1, count)
        share = max(share, Fraction(1, _MOST_COLUMNS))
        if share + sum(taken for taken, _ in lines[-1]) > 1:
            lines.append([])
        lines[-1].append((share, item))
    return join(_line(line, writer) for line in lines if line)


def _line(line: list[tuple[Fraction, nodes.Element]], writer: Writer) -> Code:
    cells = []
    for share, item in line:
        card = _sole_card(item)
        content = writer.children(card) if card is not None else writer.node(item)
        cells.append(array([float(share), card is not None, join([writer.anchors(item), content])]))
    if spare := 1 - sum(share for share, _ in line):
        cells.append(array([float(spare), False, ""]))
    return call("side-by-side", *cells)


def _sole_card(item: nodes.Element) -> nodes.Element | None:
    """The card that fills a grid cell. The cell draws its frame, so all have equal height."""
    for node in (item, *(item.children if len(item) == 1 else ())):
        if isinstance(node, nodes.Element) and _is_card(node):
            return node
    return None


def _is_card(node: nodes.Element) -> bool:
    return node.get("design_component") == "card" or "bp-card" in node["classes"]
