"""What each page links to, and what on it can be linked to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util import docname_join
from sphinx.util.nodes import clean_astext

from benchpost.core import pipeline
from benchpost.core.nodes import embed
from benchpost.core.reporting import source_of
from benchpost.core.settings import site_url
from benchpost.core.state import PageStore
from benchpost.site.existing import is_existing_page
from benchpost.site.links.addresses import Addresses, mistake_in
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.config import Config

_RAW_ANCHOR = re.compile(r"""<(?:a(?=\s)[^<>]*?\sname|\w[^<>]*?\sid)=["']?([^\s"'<>]+)""")
_RAW_ADDRESS = re.compile(r"""[="'(,]\s?([\w%~./-][^"'<>(),\n]{0,300}?)(?: \d\w*)?(?=["'>),])""")


@dataclass(frozen=True)
class Link:
    href: str
    path: Path | None
    line: int | None
    shows_title: bool


@dataclass
class PageLinks:
    links: list[Link] = field(default_factory=list)
    roles: list[tuple[str, str]] = field(default_factory=list)
    """The type and target of each ``{ref}``, ``{doc}`` and the like."""
    pages: set[str] = field(default_factory=set)
    """The pages that its roles may name."""
    names: set[str] = field(default_factory=set)
    """The labels and objects that its roles may name, in any domain."""
    unchecked: set[str] = field(default_factory=set)
    """The addresses in raw HTML and the like, which are published as they were written."""
    titles: dict[str, str] = field(default_factory=dict)
    """Every id on the page, with the heading or caption that it marks, or ""."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The id of each label whose name differs from it."""
    slugs: dict[str, str] = field(default_factory=dict)
    """On an existing site's page, the id of the heading that MyST finds by each slug."""


class LinkIndex(PageStore[PageLinks]):
    name = "benchpost-links"


def addresses(config: Config) -> Addresses:
    urls = [site_url(config), *config.benchpost_former_urls]
    return Addresses.of(urls, config.benchpost_repository_urls, config.benchpost_external_urls)


def pending_link(docname: str, href: str, *children: nodes.Node) -> addnodes.pending_xref:
    """A link as written in ``docname``, to be resolved when its page is written.

    It is a valid MyST reference too, so that MyST can take those that name a label or object.
    """
    return addnodes.pending_xref(
        "",
        nodes.inline("", "", *children),
        href=href,
        written_in=docname,
        refdoc=docname,
        refdomain=None,
        reftype="myst",
        reftarget=href.removeprefix("#"),
        refexplicit=bool(children),
    )


class ClaimOwnLinks(SphinxTransform):
    """Make absolute links to the site itself, and broken ones, pending like relative ones."""

    default_priority = pipeline.CLAIM_OWN_LINKS

    def apply(self, **kwargs: object) -> None:
        own = addresses(self.config)
        for node in list(self.document.findall(nodes.reference)):
            url = node.get("refuri")
            if not url or "external" in node["classes"] or node.get("internal"):
                continue
            if isinstance(node.parent, nodes.TextElement) and (own.knows(url) or mistake_in(url)):
                link = pending_link(self.env.docname, url, *node.children)
                link.source, link.line = node.source, node.line
                if "reftitle" in node:
                    link["reftitle"] = node["reftitle"]
                node.replace_self(link)


def _title_of(node: nodes.Element) -> str:
    if isinstance(node, nodes.rubric):
        return clean_astext(node)
    if isinstance(node, addnodes.desc_signature):
        return str(node["ids"][0])
    titles = (child for child in node.children if isinstance(child, nodes.title | nodes.caption))
    return next(map(clean_astext, titles), "")


def _record_role(page: PageLinks, docname: str, node: addnodes.pending_xref) -> None:
    kind, target = node["reftype"], node["reftarget"]
    if node.get("refdomain") in {"std", "doc"}:
        page.roles.append((kind, target))
    if kind in {"doc", "any", "myst"}:
        page.pages.add(docname_join(docname, target))
    if "table_page" in node:  # A quote of a benchmark table.
        page.pages.add(node["table_page"])
    page.names.add(target)


def _record_page(app: Sphinx, doctree: nodes.document) -> None:
    page = LinkIndex.of(app.env)[app.env.docname] = PageLinks()
    for node in doctree.findall(nodes.Element):
        attributes = node.attributes
        if attributes["ids"]:
            page.titles.update(dict.fromkeys(attributes["ids"], _title_of(node)))
        if isinstance(node, nodes.raw | embed):
            html = attributes.get("html") or node.astext()
            for name in _RAW_ANCHOR.findall(html):
                page.titles.setdefault(name, "")
            page.unchecked.update(_RAW_ADDRESS.findall(html))
        elif isinstance(node, nodes.reference) and not ABSOLUTE.match(node.get("refuri", "//")):
            page.unchecked.add(node["refuri"])
        if "written_in" in attributes:
            hrefs = attributes["media"] if "media" in attributes else [attributes["href"]]
            shows_title = not node.get("refexplicit", True)
            page.links += [Link(href, *source_of(node), shows_title) for href in hrefs]
        elif isinstance(node, addnodes.pending_xref):
            _record_role(page, app.env.docname, node)
    if is_existing_page(app.env, app.env.docname):
        slugs = app.env.metadata[app.env.docname].get("myst_slugs", {})
        page.slugs = {slug: id_ for slug, (_, id_, _) in slugs.items() if id_ in page.titles}
    page.aliases = {
        name: id_
        for name, id_ in doctree.nameids.items()
        if doctree.nametypes.get(name) and name != id_ and id_ in page.titles
    }


def register(app: Sphinx) -> None:
    app.add_domain(LinkIndex)
    app.add_transform(ClaimOwnLinks)
    pipeline.RECORD_PAGE.connect(app, _record_page)
