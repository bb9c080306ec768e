"""The blog's uses of private names. ``tests/blog/test_compat.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.search import IndexBuilder


def forget_unused_terms(indexer: IndexBuilder) -> None:
    """Sphinx keeps the words of a withdrawn page in the search index, with no page to them."""
    for mapping in (indexer._mapping, indexer._title_mapping):
        for term in [term for term, docnames in mapping.items() if not docnames]:
            del mapping[term]
