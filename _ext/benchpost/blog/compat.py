"""The blog's uses of private names. ``tests/blog/test_compat.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx.domains.std import StandardDomain

if TYPE_CHECKING:
    from sphinx.search import IndexBuilder

_ALLOWED: set[str] = set()


def forget_unused_terms(indexer: IndexBuilder) -> None:
    """Sphinx keeps the words of a withdrawn page in the search index, with no page to them."""
    for mapping in (indexer._mapping, indexer._title_mapping):
        for term in [term for term, docnames in mapping.items() if not docnames]:
            del mapping[term]


def allow_in_toctrees(name: str, leads_to: str, title: str) -> None:
    """Let toctrees name a page that has no source, as they may name ``genindex``."""
    StandardDomain._virtual_doc_names[name] = (leads_to, title)
    _ALLOWED.add(name)


def reset_toctree_names() -> None:
    """The table belongs to the class, so a build inherits the entries of the one before."""
    while _ALLOWED:
        del StandardDomain._virtual_doc_names[_ALLOWED.pop()]
