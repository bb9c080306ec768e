"""Give the roles in a summary, such as ``{numref}``, the text that they have on their page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from docutils import nodes
from sphinx.util.docutils import new_document
from sphinx.util.logging import suppress_logging

from benchpost.core.builders import has_site_urls
from benchpost.site import summaries

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sphinx.builders import Builder

    from benchpost.site.model import Excerpt, Run


def resolve(
    builder: Builder, docname: str, excerpt: Excerpt, roles: Sequence[nodes.Element]
) -> Excerpt:
    env = builder.env
    wanted = {run.role for runs in excerpt for run in runs if run.role}
    if not wanted:
        return excerpt
    document = new_document(str(env.doc2path(docname)))
    document.settings.env = env
    holders = {n: nodes.paragraph("", "", roles[n - 1].deepcopy()) for n in sorted(wanted)}
    document.extend(holders.values())
    with suppress_logging():  # The page itself reports what is wrong with them.
        env.apply_post_transforms(document, docname)

    def final(run: Run) -> Run:
        if not run.role:
            return run
        holder = holders[run.role]
        href = _href(builder, docname, holder.next_node(nodes.reference)) or run.href
        return replace(run, text=holder.astext(), href=href, role=0)

    return tuple(summaries.tidy(map(final, runs)) for runs in excerpt)


def _href(builder: Builder, docname: str, link: nodes.reference | None) -> str:
    if link is None or not has_site_urls(builder):
        return ""
    if "refid" in link:
        return f"#{link['refid']}"
    return urljoin(f"/{builder.get_target_uri(docname)}", str(link.get("refuri", "")))
