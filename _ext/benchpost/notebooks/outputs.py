"""A notebook saves each output in several forms. Prepare those from which MyST-NB chooses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes
from selectolax.lexbor import LexborHTMLParser
from sphinx.util.docutils import new_document

from benchpost.markdown.parser import Parser

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

_WIDGET = "application/vnd.jupyter.widget-view+json"
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_TABLE = "application/x-benchpost-table"
_PRINTABLE = (
    *("image/svg+xml", "application/pdf", "image/png", "image/jpeg", "image/gif"),
    *(_TABLE, "text/markdown", "text/latex"),
    *("text/html", "text/plain"),  # HTML warns, where the text may be only "<Figure object>".
)
PRINT_PRIORITIES = [("pdf", mime_type, rank) for rank, mime_type in enumerate(_PRINTABLE)]
"""Entries for ``nb_mime_priority_overrides``."""


def _rich_outputs(cell: dict[str, Any]) -> Iterator[dict[str, Any]]:
    outputs = cell.get("outputs", ())
    return (one for one in outputs if isinstance(one, dict) and isinstance(one.get("data"), dict))


def drop_unusable_forms(notebook: dict[str, Any], known: Collection[str]) -> None:
    """Remove the forms that cannot be shown, from outputs that have a good one besides.

    Plain text may be only ``<Figure object>``, so with nothing better MyST-NB still warns.
    """
    has_widget_state = bool(notebook["metadata"].get("widgets"))
    for cell in notebook["cells"]:
        for output in _rich_outputs(cell):
            forms = output["data"]
            if not has_widget_state and len(forms) > 1:
                forms.pop(_WIDGET, None)  # It would show nothing.
            if any(name in known and name != "text/plain" for name in forms):
                output["data"] = {name: form for name, form in forms.items() if name in known}


def describe_pictures(document: nodes.document, notebook: dict[str, Any]) -> None:
    """Give each picture the ``alt`` that was saved with it, which MyST-NB does not read."""
    for cell in document.findall(nodes.container):
        if cell.get("nb_element") != "cell_code":
            continue
        forms = (one for one in cell.findall(nodes.container) if one.get("mime_type") in _PICTURES)
        outputs = _rich_outputs(notebook["cells"][cell["cell_index"]])
        saved = [(one, name) for one in outputs for name in one["data"] if name in _PICTURES]
        for form, (output, name) in zip(forms, saved, strict=False):
            match output.get("metadata", {}).get(name), form.children:
                case {"alt": str(alt)}, [nodes.image() as image]:
                    image.setdefault("alt", alt)


def mark_formulas_as_alternatives(document: nodes.document) -> None:
    """Have LaTeX checked only if it is shown. Beside an HTML table, it is a ``tabular``."""
    for formula in document.findall(nodes.math_block):
        if formula.parent.get("mime_type"):
            formula["is_alternative"] = True


def add_printable_tables(document: nodes.document) -> None:
    """Add a docutils version of each HTML output that holds a table, such as pandas writes."""
    for form in list(document.findall(nodes.container)):
        if form.get("mime_type") != "text/html":
            continue
        html = LexborHTMLParser(f"<body>{form.astext()}")
        html.strip_tags(["script", "style", "button"])
        if html.body is None or html.css_first("table") is None:
            continue
        for element in html.css("[id]"):  # They would duplicate the HTML version's.
            del element.attrs["id"]
        scratch = new_document(document["source"] + ":output", document.settings)
        # With no blank line, none of it is read as Markdown.
        Parser().parse(f"<div>{' '.join((html.body.inner_html or '').split())}</div>", scratch)
        for node in scratch.findall(nodes.Element):
            node.source, node.line = form.parent.source, form.parent.line
        if html.css_first("table.dataframe"):  # As Jupyter's styles align it.
            for entry in scratch.findall(nodes.entry):
                entry["classes"] = ["text-center" if entry.get("morecols") else "text-right"]
        form.parent.append(nodes.container("", *scratch.children, mime_type=_TABLE))
