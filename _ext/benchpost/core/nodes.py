"""Nodes that docutils lacks.

Each extends a standard node and holds content that makes sense as that node, so a builder that
knows nothing of Benchpost still shows it.
"""
# ruff: noqa: N801  (docutils finds visitors by the node's lower-case class name)

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core.pages import language_of
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.writers.html5 import HTML5Translator
    from sphinx.writers.latex import LaTeXTranslator

VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"}
    | {"param", "source", "track", "wbr"}
)


class html_block(nodes.container):
    """Blocks that HTML wraps in ``node["tag"]`` with ``node["html_attributes"]``."""


class html_inline(nodes.inline):
    """Text that HTML wraps in ``node["tag"]`` with ``node["html_attributes"]``."""


class details(html_block):
    """Folded blocks. The first child is a ``summary``."""


class summary(nodes.paragraph):
    """The label of a ``details``."""


class line_break(nodes.inline):
    """A forced line break. It holds a newline."""


class checkbox(nodes.inline):
    """The box of a task list item. It holds ☑ or ☐."""


class styled_image(nodes.image):
    """A picture with the CSS ``node["style"]``."""


class blank_header(nodes.entry):
    """A header cell with nothing in it. In HTML it is no header, as it has nothing to announce."""


class embed(nodes.inline):
    """An iframe, video or the like: HTML shows ``node["html"]``, other outputs the link inside."""


def _visit_element(self: HTML5Translator, node: nodes.Element) -> None:
    attributes = dict(node.get("html_attributes", {}))
    if node["classes"]:
        attributes["class"] = " ".join(node["classes"])
    if node["ids"]:
        attributes["id"] = node["ids"][0]
    self.body += [f'<span id="{escape(name)}"></span>' for name in node["ids"][1:]]
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    self.body.append(f"<{_tag(node)}{written}>")


def _depart_element(self: HTML5Translator, node: nodes.Element) -> None:
    if _tag(node) not in VOID_TAGS:
        self.body.append(f"</{_tag(node)}>")


def _tag(node: nodes.Element) -> str:
    return str(node.get("tag", type(node).__name__))


def _visit_line_break(self: HTML5Translator, node: line_break) -> None:
    self.body.append("<br />\n")
    raise nodes.SkipNode


def _visit_latex_break(self: LaTeXTranslator, node: line_break) -> None:
    self.body.append("\\leavevmode\\newline\n")
    raise nodes.SkipNode


def _visit_checkbox(self: HTML5Translator, node: checkbox) -> None:
    lang, is_done = (
        language_of(self.builder.env, self.builder.current_docname),
        node.astext() == "☑",
    )
    label = translate("Done", lang) if is_done else translate("Not done", lang)
    state = " checked" if is_done else ""
    self.body.append(
        f'<input class="bp-task" type="checkbox" aria-label="{label}" disabled{state}>'
    )
    raise nodes.SkipNode


def _visit_styled_image(self: HTML5Translator, node: styled_image) -> None:
    self.visit_image(node)
    tag, style = self.body.pop(), f' style="{escape(node["style"])}; '
    has_style = ' style="' in tag
    self.body.append(
        tag.replace(' style="', style) if has_style else tag.replace(" ", f'{style}" ', 1)
    )
    self.depart_image(node)
    raise nodes.SkipNode


def _visit_blank_header(self: HTML5Translator, node: blank_header) -> None:
    self.visit_entry(node)
    self.body[-1] = self.body[-1].replace("<th", "<td", 1) + self.context.pop().replace("th", "td")
    raise nodes.SkipNode


def _visit_embed(self: HTML5Translator, node: embed) -> None:
    self.body.append(node["html"])
    raise nodes.SkipNode


def register(app: Sphinx) -> None:
    for element in (html_block, html_inline, details, summary):
        app.add_node(element, html=(_visit_element, _depart_element))
    app.add_node(line_break, html=(_visit_line_break, None), latex=(_visit_latex_break, None))
    app.add_node(checkbox, html=(_visit_checkbox, None))
    app.add_node(styled_image, html=(_visit_styled_image, None))
    app.add_node(blank_header, html=(_visit_blank_header, None))
    app.add_node(embed, html=(_visit_embed, None))
