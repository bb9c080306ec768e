"""Tables from Markdown or HTML, whose cells may span and hold blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

    from benchpost.markdown.renderer import Renderer


def render_table(renderer: Renderer, token: SyntaxTreeNode) -> None:
    table = nodes.table(classes=["colwidths-auto"])
    renderer.copy_attributes(token, table, ("class", "id"))
    renderer.add_line_and_source_path(table, token)
    renderer.current_node.append(table)
    head, body = nodes.thead(), nodes.tbody()
    group = nodes.tgroup("", head, body)
    table.append(group)
    for part in token.children:
        if part.type == "caption":
            table.insert(0, title := nodes.title())
            renderer.fill(title, part)
            continue
        for row in [part] if part.type == "tr" else part.children:
            is_head = part.type == "thead" or row.meta.get("is_head")
            _render_row(renderer, row, head if is_head else body)
    if not head.children:
        group.remove(head)
    width = _square([*head.children, *body.children], head_rows=len(head))
    group["cols"] = width
    group[0:0] = [nodes.colspec(colwidth=max(100 // width, 1)) for _ in range(width)]


def _render_row(renderer: Renderer, token: SyntaxTreeNode, parent: nodes.Element) -> None:
    parent.append(row := nodes.row())
    renderer.add_line_and_source_path(row, token)
    for cell in token.children:
        row.append(entry := nodes.entry())
        style = str(cell.attrs.get("style", ""))
        if align := cell.meta.get("align") or style.removeprefix("text-align:"):
            entry["classes"].append(f"text-{align}")
        for span, extra in (("colspan", "morecols"), ("rowspan", "morerows")):
            if cell.meta.get(span, 1) > 1:
                entry[extra] = cell.meta[span] - 1
        entry.source, entry.line = row.source, row.line
        holder: nodes.Element = entry
        if not cell.children or cell.children[0].type == "inline":
            entry.append(
                holder := nodes.paragraph(cell.children[0].content if cell.children else "")
            )
            holder.source, holder.line = row.source, row.line
        with renderer.current_node_context(holder):
            renderer.render_children(cell)


def _square(rows: list[nodes.Node], head_rows: int) -> int:
    """Clip spans and pad rows as a browser would, and return the number of columns."""
    taken: list[set[int]] = [set() for _ in rows]
    for index, row in enumerate(rows):
        last_row = (head_rows if index < head_rows else len(rows)) - 1
        column = 0
        for entry in row.children:
            assert isinstance(entry, nodes.entry)
            while column in taken[index]:
                column += 1
            end = column + 1
            while end <= column + entry.get("morecols", 0) and end not in taken[index]:
                end += 1
            more_rows = min(entry.get("morerows", 0), last_row - index)
            for key, more in (("morecols", end - column - 1), ("morerows", more_rows)):
                entry.attributes.pop(key, None)
                entry.attributes.update({key: more} if more else {})
            for below in taken[index : index + more_rows + 1]:
                below.update(range(column, end))
    width = max(max(columns, default=0) + 1 for columns in taken)
    for row, columns in zip(rows, taken, strict=True):
        assert isinstance(row, nodes.row)
        row.extend(nodes.entry("", nodes.paragraph()) for _ in range(width - len(columns)))
    return width
