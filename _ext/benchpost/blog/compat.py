"""The blog's uses of private names. ``tests/blog/test_compat.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx.domains.std import StandardDomain

if TYPE_CHECKING:
    from sphinx.search import IndexBuilder


def forget_unused_terms(indexer: IndexBuilder) -> None:
    """Sphinx keeps the words of a withdrawn page in the search index, with no page to them."""
    for mapping in (indexer._mapping, indexer._title_mapping):
        for term in [term for term, docnames in mapping.items() if not docnames]:
            del mapping[term]


def allow_in_toctrees(name: str, leads_to: str, title: str) -> None:
    """Let toctrees name a page that has no source, as they may name ``genindex``."""
    StandardDomain._virtual_doc_names[name] = (leads_to, title)


def forbid_in_toctrees(name: str) -> None:
    """The table belongs to the class, so the next site in this process would inherit the entry."""
    StandardDomain._virtual_doc_names.pop(name, None)
