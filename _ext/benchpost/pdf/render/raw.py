"""Raw nodes: mostly HTML that was not converted to standard nodes."""

from __future__ import annotations

import re

from docutils import nodes

from benchpost.pdf.addresses import is_remote
from benchpost.pdf.render.figures import labelled_link, picture
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, join

_WHOLE_SVG = re.compile(r"<svg\b.*</svg>", re.DOTALL)
_MEDIA = "img, iframe, video, audio, source, embed, object, svg, canvas"
_KINDS = {"img": "image", "svg": "image", "video": "video", "audio": "audio"}


@render.register
def _raw(node: nodes.raw, writer: Writer) -> Code:
    formats = node.get("format", "").split()
    if "html" in formats:
        return _html(node, writer)
    if "typst" in formats or "pdf" in formats:
        message = "raw Typst is never run, and is printed as text"
        writer.warn(node, message, "move it to the file named by benchpost_pdf_template")
        return text_code(node.astext(), "code")
    return ""  # It is meant for another output, and the website leaves it out too.


def _html(node: nodes.raw, writer: Writer) -> Code:
    from selectolax.lexbor import LexborHTMLParser

    if _WHOLE_SVG.fullmatch(markup := node.astext().strip()):
        return picture(node, markup.encode, "<svg>", writer)
    tree = LexborHTMLParser(f"<body>{markup}")
    tree.strip_tags(["script", "style", "template"])
    for gap in tree.css("p, div, li, td, th, br, h1, h2, h3, h4, h5, h6"):
        gap.insert_after(" ")
    text = tree.body.text().strip() if tree.body else ""
    parts, is_lossy = [text_code(text)], bool(text)
    for media in tree.css(_MEDIA):
        tag, attributes = media.tag or "", media.attributes
        address = attributes.get("src") or attributes.get("data") or ""
        link = address if is_remote(address) else ""
        if address or tag in ("svg", "canvas"):
            name = attributes.get("alt") or attributes.get("title") or address or tag
            kind = _KINDS.get(tag, "embedded")
            parts += ["sp", labelled_link(node, kind, name, link, writer)]
            is_lossy |= not link
    if is_lossy:
        message = "raw HTML is printed as plain text, without its pictures or layout"
        writer.warn(node, message, "write it as Markdown, or put it inside {only} html")
    return join(parts) or ("linebreak()" if tree.css_first("br") else "")
