"""Make GitHub's slugs the permalinks, and the names that authors gave in HTML reachable."""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import pipeline
from benchpost.site.host import is_hosts

_UNSAFE = re.compile(r'["<>&]')  # docutils does not escape a node's further ids.


class AssignAnchors(SphinxTransform):
    """Give each node its ``permalink`` as first id, and its ``html_id`` if that is still free.

    They are ids without names: a name is a label, and must be unique in the whole site.
    """

    default_priority = pipeline.ASSIGN_ANCHORS

    def apply(self, **kwargs: object) -> None:
        wanting = [n for n in self.document.findall(nodes.Element) if _wants_an_id(n)]
        if is_hosts(self.env, self.env.docname):  # The ids that docutils gave are published.
            for node in wanting:
                if node["ids"] and "permalink" in node.attributes:
                    node["html_id"] = node.attributes.pop("permalink")
        # Real headings go before a title from front matter, which GitHub does not see.
        for node in sorted(wanting, key=lambda node: not node["names"] and not node["dupnames"]):
            if wanted := node.attributes.pop("permalink", ""):
                self.give_permalink(node, wanted)
        for node in wanting:
            wanted = node.attributes.pop("html_id", "")
            if wanted and wanted not in self.document.ids and not _UNSAFE.search(wanted):
                self.document.ids[wanted] = node
                node["ids"].append(wanted)
                node.attributes.pop("refid", None)
            elif isinstance(node, nodes.target) and not node["ids"]:
                node.parent.remove(node)

    def give_permalink(self, node: nodes.Element, wanted: str) -> None:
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
        return bool(self.document.nametypes.get(name)) and self.document.nameids.get(name) == id_


def _wants_an_id(node: nodes.Element) -> bool:
    return "permalink" in node.attributes or "html_id" in node.attributes
