"""Convert block-level HTML elements to block tokens."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from benchpost.captions.labels import read_label
from benchpost.markdown.html import inlines
from benchpost.markdown.html.inlines import anchors, phrase
from benchpost.markdown.html.tags import HEADINGS
from benchpost.markdown.html.tree import COMMENT, TEXT, Element, push_down
from benchpost.markdown.tokens import inline, leaf, rewrap, wrap

if TYPE_CHECKING:
    from collections.abc import Callable

    from markdown_it.token import Token

MAX_SPAN = 100

_DECORATIONS = frozenset({"class", "dir", "lang", "style"})
_COUNTERS = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}


def flow(elements: list[Element]) -> list[Token]:
    """Block tokens for mixed content, in which loose text becomes paragraphs."""
    tokens: list[Token] = []
    for is_block, group in groupby(elements, lambda element: element.is_block):
        if is_block:
            tokens += [token for member in group for token in _block(member)]
        else:
            tokens += [
                token for run in _paragraph_runs(list(group)) for token in _paragraph(run, None)
            ]
    return tokens


def _paragraph_runs(elements: list[Element]) -> list[list[Element]]:
    """Split inline content into paragraphs at blank lines, keeping a row of pictures together."""
    runs: list[list[Element]] = []
    follows_text = True
    for is_gap, group in groupby(elements, lambda element: element.is_gap):
        if not is_gap:
            run = list(group)
            has_text = any(element.plain_text().strip() for element in run)
            if has_text or follows_text:
                runs.append([])
            runs[-1] += run
            follows_text = has_text
    return runs


def _paragraph(content: list[Element], opening: Token | None) -> list[Token]:
    children = phrase(content)
    shown = {t.type for t in children if inlines.is_visible(t)}
    if shown <= {"raw"} and not any(token.nesting and shown for token in children):
        return [token for token in children if token.type in {"anchor", "comment", "raw"}]
    line = next(element.line for element in content if not element.is_blank)
    body = [inline(line, children)]
    return rewrap(opening, body) if opening else wrap("paragraph", line, body, "p")


def _block(element: Element) -> list[Token]:
    if element.origin and element.tag == "hr":
        return [token.copy() for token in element.origin]
    convert = _CONVERTERS.get(element.tag)
    tokens = convert(element) if convert else None
    if tokens is None:
        return _container(element)
    if element.tag in HEADINGS:
        return tokens
    return [*anchors(element), *_decorated(element, tokens)]


def _decorated(element: Element, tokens: list[Token]) -> list[Token]:
    """Keep the alignment, style and direction of an element that has become a standard node."""
    kept = {key: value for key, value in element.attributes.items() if key in _DECORATIONS}
    if tokens and (kept or element.align):
        return wrap("html_div", element.line, tokens, "div", attributes=kept, align=element.align)
    return tokens


def _container(element: Element) -> list[Token]:
    tag, attributes = (
        "div" if element.tag in {"center", "figure"} else element.tag,
        element.attributes,
    )
    inner = flow(element.children)
    if not inner and not attributes:  # With an id, it may be where a script draws.
        return []
    return wrap("html_div", element.line, inner, tag, attributes=attributes, align=element.align)


def _p(element: Element) -> list[Token]:
    if element.holds_blocks:
        return flow(element.children)
    return _paragraph(element.children, element.origin[0] if element.origin else None)


def _heading(element: Element) -> list[Token]:
    body = [_line(element)]
    if element.origin:
        return rewrap(element.origin[0], body)
    return wrap("heading", element.line, body, element.tag)


def _wrap_as(element: Element, type_: str, inner: list[Token]) -> list[Token]:
    """``inner`` wrapped in the element's original Markdown tokens, or in new ones of ``type_``."""
    return rewrap(element.origin[0], inner) if element.origin else wrap(type_, element.line, inner)


def _list(element: Element) -> list[Token]:
    items: list[Element] = []
    for child in element.children:
        if child.tag == "li":
            items.append(replace(child, children=[*child.children]))
        elif items:  # People put a sublist after its item, not in it.
            items[-1].children.append(child)
        elif not child.is_blank:
            items.append(Element("li", child.line, children=[child]))
    inner = []
    for item in items:
        content = [*anchors(item), *_decorated(item, flow(item.children))]
        inner += _wrap_as(item, "list_item", content)
    tokens = _wrap_as(element, "ordered_list" if element.tag == "ol" else "bullet_list", inner)
    if element.tag == "ol" and not element.origin:
        start = element.attributes.get("start", "")
        tokens[0].markup = "."
        tokens[0].attrs = {"start": int(start)} if re.fullmatch(r"\d{1,9}", start) else {}
        tokens[0].attrs["style"] = _COUNTERS.get(element.attributes.get("type", ""), "decimal")
    return tokens if items else []


def _definitions(element: Element) -> list[Token] | None:
    parts = [child for child in element.children if not child.is_blank]
    if not parts or parts[0].tag != "dt" or any(part.tag not in {"dt", "dd"} for part in parts):
        return None
    inner = []
    for part in parts:
        is_term = part.tag == "dt"
        content = [_line(part)] if is_term else flow(part.children)
        inner += wrap(part.tag, part.line, content if is_term else [*anchors(part), *content])
    return wrap("dl", element.line, inner)


def _pre(element: Element) -> list[Token]:
    parts = [element, *element.descendants()]
    if any(part.tag not in {"pre", "code", "p", TEXT, COMMENT} for part in parts):
        children = [t for c in element.children for t in inlines.convert(c, keep_space=True)]
        return wrap("preformatted", element.line, [inline(element.line, children)])
    token = leaf("fence", element.line, element.plain_text().strip("\n") + "\n")
    named = re.search(
        r"language-([\w+#-]+)", " ".join(p.attributes.get("class", "") for p in parts)
    )
    token.info = named[1] if named else element.attributes.pop("lang", "").strip("{}")
    return [token]


def _split_off(element: Element, tag: str) -> tuple[Element | None, list[Element]]:
    """The first child of a kind, and the others."""
    found = next((child for child in element.children if child.tag == tag), None)
    return found, [child for child in element.children if child is not found]


def _line(element: Element) -> Token:
    return inline(element.line, [*phrase(element.children), *anchors(element)])


def _titled(type_: str, title: Element) -> list[Token]:
    return wrap(type_, title.line, [_line(title)])


def _has_content(element: Element) -> bool:
    return any(map(inlines.is_visible, phrase(element.children)))


def _details(element: Element) -> list[Token]:
    summary, rest = _split_off(element, "summary")
    default = Element(
        "summary", element.line, children=[Element(TEXT, element.line, text="Details")]
    )
    inner = [*_titled("summary", summary or default), *flow(rest)]
    return wrap("details", element.line, inner, is_open="open" in element.attributes)


def _figure(element: Element) -> list[Token] | None:
    if "src" in element.attributes:
        _expand_figure_component(element)
    caption, rest = _split_off(element, "figcaption")
    if caption is None or not _has_content(caption):
        return None
    for inner in element.descendants():
        if inner.tag == "figure":
            _make_panel(inner)
    if not (content := flow(rest)):
        return None
    return wrap("figure", element.line, [*content, *_titled("caption", caption)])


def _expand_figure_component(figure: Element) -> None:
    """Expand MDX's ``<Figure src="…">Caption</Figure>`` into an image and a caption."""
    attributes, line = figure.attributes, figure.line
    written = Element(TEXT, line, text=attributes.pop("caption", ""))
    own, rest = _split_off(figure, "figcaption")
    caption = [own, *rest] if own else [Element("figcaption", line, children=[written, *rest])]
    figure.attributes, figure.children = {}, [Element("img", line, attributes), *caption]


def _make_panel(figure: Element) -> None:
    """Turn a nested figure into an unnumbered panel, unless its caption has a label."""
    caption, _ = _split_off(figure, "figcaption")
    if caption and not read_label(caption.plain_text()):
        figure.tag, caption.tag = "div", "p"
        figure.attributes["class"] = f"{figure.attributes.get('class', '')} bp-panel"


def _table(element: Element) -> list[Token]:
    caption, groups = _split_off(element, "caption")
    rows = [(group.tag, row) for group in groups for row in group.children if row.tag == "tr"]
    rows.sort(key=lambda pair: {"thead": 0, "tfoot": 2}.get(pair[0], 1))
    inner = _titled("caption", caption) if caption and _has_content(caption) else []
    is_head = True
    for group, row in rows:
        cells = [cell for cell in row.children if cell.tag in {"td", "th"}]
        is_head &= group == "thead" or all(c.tag == "th" or not c.children for c in cells)
        content = [token for cell in cells for token in _cell(cell, row, is_head)]
        inner += wrap("tr", row.line, content, is_head=is_head)
    has_cells = any(token.type == "td_open" for token in inner)
    return (
        [
            *(token for group in groups for token in anchors(group)),
            *wrap("table", element.line, inner),
        ]
        if has_cells
        else flow(caption.children if caption else [])
    )


def _cell(cell: Element, row: Element, is_head: bool) -> list[Token]:
    content = cell.children
    if cell.tag == "th" and not is_head:
        content = list(push_down(Element("b", cell.line), content))
    # Of the anchors with one name, only the first is kept.
    inner = [*anchors(row), *anchors(cell), *_decorated(replace(cell, align=""), flow(content))]
    spans = {key: _span(cell.attributes.get(key, "")) for key in ("colspan", "rowspan")}
    return wrap("td", cell.line, inner, "td", align=cell.align or row.align, **spans)


def _span(text: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", text)
    return min(max(int(digits[1]), 1), MAX_SPAN) if digits else 1


_CONVERTERS: dict[str, Callable[[Element], list[Token] | None]] = {
    **dict.fromkeys(HEADINGS, _heading),
    "blockquote": lambda element: _wrap_as(element, "blockquote", flow(element.children)),
    "details": _details,
    "dl": _definitions,
    "figure": _figure,
    "hr": lambda element: [leaf("hr", element.line)],
    "li": lambda element: _list(Element("ul", element.line, children=[element])),
    "ol": _list,
    "p": _p,
    "pre": _pre,
    "table": _table,
    "ul": _list,
}
