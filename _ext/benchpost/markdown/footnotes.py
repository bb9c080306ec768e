"""Leave out footnotes that nothing refers to, as GitHub does.

Such a note often belongs to a passage that its author has cut or commented out.
"""

from __future__ import annotations

from docutils import nodes

from benchpost.core.reporting import report
from benchpost.util.problems import Kind, Problem


def drop_unused(document: nodes.document) -> None:
    """Remove them before docutils numbers them, along with notes that only they refer to."""
    while footnote := _first_unused(document):
        name = footnote["names"][0]
        message = f"the footnote [^{name}] is left out, as nothing refers to it"
        report(
            document.settings.env, Problem(Kind.MARKUP, message, "use it or remove it"), footnote
        )
        _remove(document, footnote)


def _first_unused(document: nodes.document) -> nodes.footnote | None:
    named = (note for note in (*document.footnotes, *document.autofootnotes) if note["names"])
    return next((note for note in named if not document.footnote_refs.get(note["names"][0])), None)


def _remove(document: nodes.document, footnote: nodes.footnote) -> None:
    footnote.parent.remove(footnote)
    (document.autofootnotes if footnote.get("auto") else document.footnotes).remove(footnote)
    for reference in footnote.findall(nodes.footnote_reference):
        document.footnote_refs[reference["refname"]].remove(reference)
        if reference.get("auto"):
            document.autofootnote_refs.remove(reference)
    for name in footnote["names"]:  # So that a link to it is reported.
        del document.nameids[name], document.nametypes[name]
