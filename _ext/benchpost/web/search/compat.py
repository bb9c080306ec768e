"""What search needs of Sphinx's private parts. ``tests/web/test_search.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable, Set

    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.search import IndexBuilder


def replace_indexer(
    builder: StandaloneHTMLBuilder, replace: Callable[[IndexBuilder], IndexBuilder]
) -> None:
    """Swap the builder's indexer on each build. No event comes between its making and its use."""
    load = builder.load_indexer

    def load_replacement(docnames: Set[str]) -> None:
        assert builder.indexer
        builder.indexer = replace(builder.indexer)
        load(docnames)

    builder.load_indexer = load_replacement  # type: ignore[method-assign]


def object_tables(indexer: IndexBuilder, page_numbers: dict[str, int]) -> dict[str, Any]:
    """The index's tables of domain objects. ``get_objects`` returns one and hides two."""
    indexer._objtypes, indexer._objnames = {}, {}
    objects = indexer.get_objects(page_numbers)
    types = {number: ":".join(key) for key, number in indexer._objtypes.items()}
    return {"objects": objects, "objtypes": types, "objnames": indexer._objnames}
