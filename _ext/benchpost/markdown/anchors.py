"""Heading anchors as GitHub makes them, and the ids that authors wrote in HTML."""

from __future__ import annotations

import re
import unicodedata

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import pipeline
from benchpost.site.existing import is_existing_page

_UNSAFE = re.compile(r'["<>&]')  # docutils escapes only a node's first id.


def slugify(heading: str) -> str:
    """GitHub's slug: lower case, with ``-`` for spaces and no punctuation but ``_`` and ``-``."""
    kept = (c for c in heading.lower() if c in " -" or _is_word_character(c))
    return "".join(kept).replace(" ", "-")


def _is_word_character(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category in {"Nd", "Nl", "Pc"}


class Slugger:
    """Gives equal headings the slugs ``x``, ``x-1``, ``x-2``."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def unique(self, base: str) -> str:
        """``base``, with a number added if the page has already used it."""
        slug = base
        while slug in self._repeats:
            self._repeats[base] += 1
            slug = f"{base}-{self._repeats[base]}"
        self._repeats[slug] = 0
        return slug


class AssignAnchors(SphinxTransform):
    """Give each node its ``permalink`` as first id, and its ``html_id`` if that is free.

    The ids get no docutils names, since a name is a label and must be unique across the site.
    """

    default_priority = pipeline.ASSIGN_ANCHORS

    def apply(self, **kwargs: object) -> None:
        pending = [n for n in self.document.findall(nodes.Element) if _has_pending_id(n)]
        if is_existing_page(self.env, self.env.docname):  # Keep the ids that are already published.
            for node in pending:
                if node["ids"] and "permalink" in node.attributes:
                    node["html_id"] = node.attributes.pop("permalink")
        # Real headings go before a title from front matter, which GitHub does not see.
        for node in sorted(pending, key=lambda node: not node["names"] and not node["dupnames"]):
            if wanted := node.attributes.pop("permalink", ""):
                self.give_permalink(node, wanted)
        for node in pending:
            wanted = node.attributes.pop("html_id", "")
            if wanted and wanted not in self.document.ids and not _UNSAFE.search(wanted):
                self.document.ids[wanted] = node
                node["ids"].append(wanted)
                node.attributes.pop("refid", None)
            elif isinstance(node, nodes.target) and not node["ids"]:
                node.parent.remove(node)

    def give_permalink(self, node: nodes.Element, wanted: str) -> None:
        """Make ``wanted`` the node's first id, adding ``-1`` if another node must keep it."""
        holder = self.document.ids.get(wanted, node)
        if holder is not node and wanted in holder["ids"]:
            # docutils gives "1. Set-up" the id "set-up", but that is the slug of "Set-up".
            is_spare = "permalink" in holder.attributes or holder["ids"][0] != wanted
            if is_spare and not any(self.is_label(name, wanted) for name in holder["names"]):
                holder["ids"].remove(wanted)
            else:
                self.give_permalink(node, f"{wanted}-1")
                return
        self.document.ids[wanted] = node
        node["ids"] = [wanted, *(id_ for id_ in node["ids"] if id_ != wanted)]

    def is_label(self, name: str, id_: str) -> bool:
        """True if ``name`` is an explicit label that points at ``id_``."""
        return bool(self.document.nametypes.get(name)) and self.document.nameids.get(name) == id_


def _has_pending_id(node: nodes.Element) -> bool:
    return "permalink" in node.attributes or "html_id" in node.attributes
