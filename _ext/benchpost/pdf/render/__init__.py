"""Doctree nodes as Typst code. Each module registers a family of nodes with ``render``."""

from benchpost.pdf.render import (
    blocks,
    code,
    design,
    figures,
    formulas,
    inline,
    links,
    lists,
    objects,
    page,
    raw,
    tables,
)

__all__ = [
    "blocks",
    "code",
    "design",
    "figures",
    "formulas",
    "inline",
    "links",
    "lists",
    "objects",
    "page",
    "raw",
    "tables",
]
