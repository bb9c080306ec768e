"""The index of terms at the end of the book."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.locale import _

from benchpost.pdf.addresses import anchor_name
from benchpost.pdf.syntax import Code, array, call, join, string, unprinted

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.pdf.addresses import Addresses
    from benchpost.pdf.builder import PdfBuilder


def index_of_terms(builder: PdfBuilder, addresses: Addresses) -> Code:
    """Sphinx's general index, for the pages in the book; "" if they have no entries."""
    pages = {uri: docname for docname, uri in addresses.pages.items()}

    def line(term: str, links: Sequence[tuple[object, object]], *, is_nested: bool) -> Code:
        places = (str(uri).partition("#") for _is_main, uri in links if uri)
        names = [anchor_name(pages[page], id_) for page, _mark, id_ in places if page in pages]
        if not names and any(uri for _is_main, uri in links):
            return ""  # It is only on pages that the book leaves out.
        return call("index-term", string(term), *map(unprinted, names), nested=is_nested)

    groups = []
    for letter, entries in IndexEntries(builder.env).create_index(builder):
        lines = []
        for term, (links, subterms, _key) in entries:
            nested = [code for name, at in subterms if (code := line(name, at, is_nested=True))]
            own = line(term, links, is_nested=False) if links else ""
            if own or nested:
                lines += [own or line(term, (), is_nested=False), *nested]
        if lines:
            groups.append(array([string(letter), join(lines)]))
    return call("term-index", string(str(_("Index"))), *groups) if groups else ""
