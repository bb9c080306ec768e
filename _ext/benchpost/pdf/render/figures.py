"""Pictures, graphs and subfigures, and the captions of figures, tables and code."""

from __future__ import annotations

import base64
import binascii
import re
import subprocess
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes

from docutils import nodes
from sphinx.ext.graphviz import graphviz
from sphinx.ext.inheritance_diagram import inheritance_diagram

from benchpost.core import nodes as own
from benchpost.pdf import pictures
from benchpost.pdf.addresses import anchor_name, is_remote
from benchpost.pdf.builder import PdfBuilder
from benchpost.pdf.render import links
from benchpost.pdf.render.inline import text_code
from benchpost.pdf.render.writer import Writer, ancestors, render
from benchpost.pdf.source import Fallback
from benchpost.pdf.syntax import Code, ascii_string, call, dictionary, join, optional_string, string
from benchpost.util import files
from benchpost.util.problems import InputError, Kind

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.pdf.pictures import Picture

_REMEDY = "save it again as PNG, JPEG, SVG, GIF or WebP"
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?|\.\d+)\s*([a-z%]*)")
_UNITS = {"": "*px", "px": "*px", "pc": "*12pt", "ex": "*0.5em", "rem": "em", "vw": "%"}
_NUMFIG_KINDS = {"figure": "figure", "table": "table", "container": "code-block"}

_MOST_IN_A_ROW = 4
_SHARE = re.compile(r"(?:^|;)\s*(?:max-)?width\s*:\s*([1-9]\d?(?:\.\d+)?)%", re.IGNORECASE)
_ROW = re.compile(r"display\s*:\s*(?:inline-)?flex", re.IGNORECASE)
_UNITS |= {unit: unit for unit in ("%", "em", "pt", "mm", "cm", "in")}


def caption(subject: nodes.Element, title: nodes.Element | None, writer: Writer) -> Code | None:
    """A caption with its label, or None if there is no ``title``."""
    if title is None:
        return None
    return call("caption-text", optional_string(_label(subject, writer)), writer.children(title))


def _label(node: nodes.Element, writer: Writer) -> str:
    """The label that the website shows: Benchpost's, or else that of Sphinx's ``numfig``."""
    if "caption_label" in node:
        return str(node["caption_label"])
    kind, config = _NUMFIG_KINDS.get(node.tagname, ""), writer.env.config
    numbers = writer.env.toc_fignumbers.get(writer.docname, {}).get(kind, {})
    number = numbers.get(node["ids"][0]) if config.numfig and node["ids"] else None
    return str(config.numfig_format[kind] % ".".join(map(str, number))) if number else ""


def _captioned(kind: str, node: nodes.Element, writer: Writer) -> Code:
    title = next((child for child in node if isinstance(child, nodes.caption)), None)
    legends = [child for child in node if isinstance(child, nodes.legend)]
    body = writer.blocks(child for child in node if child is not title and child not in legends)
    is_above = title is not None and title is node[0]
    whole = call("captioned", kind, caption(node, title, writer), body, above=is_above)
    return join([whole, writer.run(legends)])


def captioned_code(node: nodes.container, writer: Writer) -> Code:
    """A code block with a caption."""
    return _captioned("raw", node, writer)


def chart(node: nodes.container, writer: Writer) -> Code:
    """A benchmark's chart, in strips if it is tall, labelled with its table's number."""
    image = next(node.findall(nodes.image))
    strips = (picture(image, svg.encode, "of a chart", writer) for svg in node["strips"])
    parts = [call("pictures", "center", strip) for strip in strips] or [writer.children(node)]
    table = node.parent[0]
    if isinstance(table, nodes.table) and table["ids"] and (label := _label(table, writer)):
        anchor = ascii_string(anchor_name(writer.docname, table["ids"][0]))
        parts[0] = call("table-chart", string(label), anchor, parts[0])
    return join(parts)


@render.register
def _figure(node: nodes.figure, writer: Writer) -> Code:
    return _captioned("image", node, writer)


@render.register
def _legend(node: nodes.legend, writer: Writer) -> Code:
    return call("legend", writer.children(node))


def labelled_link(node: nodes.Node, kind: str, text: str, href: str, writer: Writer) -> Code:
    """A labelled placeholder for something that is not printed, linked to it if possible."""
    code = text_code(text)
    if href and not any(isinstance(parent, nodes.reference) for parent in ancestors(node)):
        code = links.to(writer.addresses.resolve(writer.docname, href), code)
    return call("stand-in", string(kind), code)


@render.register
def _embed(node: own.embed, writer: Writer) -> Code:
    html = node.get("html", "")
    tag = match[1].lower() if (match := re.match(r"\s*<([\w-]+)", html)) else "element"
    if not node.children:
        message = f"a <{tag}> with no address cannot be printed"
        writer.warn(node, message, "put it inside {only} html, and a picture inside {only} pdf")
    kind = tag if tag in ("video", "audio") else "embedded"
    return call("stand-in", string(kind), writer.children(node) or string(tag))


@render.register
def _image(node: nodes.image, writer: Writer) -> Code:
    uri = _chosen_uri(node)
    if is_remote(uri):
        return labelled_link(node, "image", node.get("alt") or uri, uri, writer)
    name = "in a data: address" if uri.startswith("data:") else Path(uri).name
    return picture(node, lambda: _content(uri, writer), name, writer)


def picture(
    node: nodes.Element, read: Callable[[], bytes | None], name: str, writer: Writer
) -> Code:
    """The picture that ``read`` gives, or its name if it cannot be printed."""
    alt = node.get("alt", "")
    label = labelled_link(node, "image", alt or name, "", writer)
    try:
        if (data := read()) is None:
            return label  # That it is missing was reported when the page was read.
        prepared = pictures.prepare(data, writer.room, _given_size(node))
    except pictures.UnprintableError as error:
        writer.warn(node, f"cannot print the picture {name}: {error}", _REMEDY, Kind.IMAGE)
        return label
    height = _length(node.get("height"))
    code = call(
        "picture",
        _saved(prepared, alt, writer),
        width=_length(node.get("width")),
        height=None if height and height.endswith("%") else height,
        natural=f"{prepared.pixels_wide}*px" if prepared.pixels_wide else None,
        scale=node["scale"] / 100 if node.get("scale") else None,
    )
    # The glyph check reads the source, so the characters of a drawing's labels go in a comment.
    unusual = sorted(c for c in set(prepared.text) if not c.isascii() and c.isprintable())
    code += f"/* {''.join(unusual)} */" if unusual else ""
    fallback = Fallback(label, Kind.IMAGE, f"the picture {name}", _REMEDY)
    return writer.source.guard(code, writer.place(node), fallback)


def icon(node: nodes.Element, svg: str, writer: Writer) -> Code:
    """An inline SVG icon."""
    return call("icon", _saved(pictures.drawing(svg.encode()), "", writer))


def _saved(prepared: Picture, alt: str, writer: Writer) -> Code:
    (writer.folder / prepared.file_name).write_bytes(prepared.data)
    return call("image", string(prepared.file_name), alt=ascii_string(alt) if alt else None)


def _chosen_uri(node: nodes.image) -> str:
    candidates: dict[str, str] = node.get("candidates", {})
    best = (candidates[kind] for kind in PdfBuilder.supported_image_types if kind in candidates)
    return str(next(best, node["uri"]))


def _content(uri: str, writer: Writer) -> bytes | None:
    try:
        if uri.startswith("data:"):
            header, _, payload = uri.partition(",")
            data = unquote_to_bytes(payload)
            return base64.b64decode(data + b"==") if header.endswith(";base64") else data
        path = Path(writer.env.srcdir, uri)
        return files.read_bytes(path, pictures.MAX_MEGABYTES) if path.is_file() else None
    except InputError as error:
        raise pictures.UnprintableError(error.problem.message) from error
    except (binascii.Error, OSError) as error:
        raise pictures.UnprintableError("it cannot be read") from error


def _given_size(node: nodes.Element) -> pictures.GivenSize:
    """The lengths that Typst is given too."""
    width, height = (
        str(node[side]).strip().lower() if _length(node.get(side)) else ""
        for side in ("width", "height")
    )
    scale = (node.get("scale") or 100) / 100
    return pictures.GivenSize(width, "" if height.endswith("%") else height, scale)


def _length(value: object) -> Code | None:
    match = _LENGTH.fullmatch(str(value or "").strip().lower())
    if not match or match[2] not in _UNITS or not float(match[1]):
        return None
    return f"{float(match[1]):f}{_UNITS[match[2]]}"


def is_panel(node: nodes.Node) -> bool:
    """True for a figure inside another that has a picture to give it a width."""
    is_marked = isinstance(node, nodes.Element) and "bp-panel" in node["classes"]
    return is_marked and node.next_node(nodes.image) is not None


def with_panels(node: nodes.container, writer: Writer) -> Code:
    """A container's content, with each run of subfigures side by side."""
    parts = []
    for are_panels, group in groupby(node.children, is_panel):
        run = list(group)
        parts.append(_panels(run, writer) if are_panels and len(run) > 1 else writer.blocks(run))
    return join(parts)


def _panels(panels: list[nodes.Node], writer: Writer) -> Code:
    style = _style(panels[0].parent)
    is_one_row = (
        _ROW.search(style) and "column" not in style and "wrap" not in style.replace("nowrap", "")
    )
    shrunk = 100 / min(len(panels), _MOST_IN_A_ROW) if is_one_row else 100
    items = []
    for panel in panels:
        share = float(given[1]) if (given := _SHARE.search(_style(panel))) else shrunk
        body = writer.node(panel)  # First, so that it has the anchors.
        pictures = writer.run(panel.findall(nodes.image))
        items.append(dictionary(body=body, pictures=pictures, most=f"{share:f}%"))
    return call("subfigures", *items)


def _style(node: nodes.Node) -> str:
    assert isinstance(node, nodes.Element)
    attributes: dict[str, str] = node.get("html_attributes", {})
    return attributes.get("style", "")


@render.register
def _graph(node: graphviz, writer: Writer) -> Code:
    """Draw a ``graphviz`` or ``inheritance-diagram`` directive by running Graphviz."""
    env = writer.env
    options: dict[str, str] = node.get("options", {})
    is_classes = isinstance(node, inheritance_diagram)
    source = node["graph"].generate_dot("classes", env=env) if is_classes else node["code"]
    program = options.get("graphviz_dot", env.config.graphviz_dot)
    # A graph names its pictures from the folder of its file.
    folder = (env.srcdir / (node.get("filename") or writer.docname)).parent
    try:
        command = [program, *env.config.graphviz_dot_args, "-Tsvg"]
        done = subprocess.run(
            command, input=source.encode(), capture_output=True, cwd=folder, check=True
        )
    except OSError as error:
        fault, remedy = f"{program} cannot be run ({error.strerror})", "install Graphviz"
    except subprocess.CalledProcessError as error:
        fault, remedy = " ".join(error.stderr.decode(errors="replace").split()), "correct it"
    else:
        return call("pictures", "center", picture(node, lambda: done.stdout, "of a graph", writer))
    writer.warn(node, f"the graph is printed as source: {fault}", remedy, Kind.DIAGRAM)
    return writer.node(nodes.literal_block(source, source, language="none"))
