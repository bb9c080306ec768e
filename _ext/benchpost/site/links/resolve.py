"""Check every link on every build, and turn pending links into references."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import NoUri
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join
from sphinx.util.nodes import NodeMatcher, clean_astext, make_refnode

from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.nodes import embed
from benchpost.core.reporting import report
from benchpost.site.links.index import LinkIndex
from benchpost.site.links.targets import (
    Attachment,
    Dead,
    Page,
    Target,
    attach,
    find_object,
    locate,
    uri,
)

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def _check_links(app: Sphinx) -> dict[str, list[object]]:
    """Report dead links, and say what each page's links lead to."""
    env = app.env
    for path in [path for path in env.dlfiles if not (env.srcdir / path).is_file()]:
        del env.dlfiles[path]
    inputs: dict[str, list[object]] = {}
    for docname, page in sorted(LinkIndex.of(env).items()):
        shown = inputs[docname] = [_role_input(env, docname, *role) for role in page.roles]
        for link in dict.fromkeys(page.links):
            target = locate(env, docname, link.href)
            if isinstance(target, Dead):
                if thing := find_object(env, link.href):
                    shown.append(thing)
                    continue
                problem = replace(target.problem, path=link.path, line=link.line)
                report(env, problem)
            found = target.instead if isinstance(target, Dead) else target
            copy = attach(env, docname, found) if isinstance(found, Attachment) else ""
            shown.append((found, copy, _title(env, found) if link.shows_title else ""))
    return inputs


def _role_input(env: BuildEnvironment, docname: str, kind: str, target: str) -> object:
    """Sphinx does not rewrite a page when a title that it refers to changes."""
    if kind in {"doc", "myst"}:
        return _title(env, Page(docname_join(docname, target) if kind == "doc" else target))
    standard = env.domains.standard_domain
    return (standard.labels.get(target), standard.anonlabels.get(target))


def _title(env: BuildEnvironment, target: Target | None) -> str:
    if not isinstance(target, Page) or target.name not in env.titles:
        return ""
    if target.fragment:
        return LinkIndex.of(env)[target.name].titles.get(target.fragment, "")
    return clean_astext(env.titles[target.name])


class ResolveLinks(SphinxPostTransform):
    default_priority = pipeline.RESOLVE_LINKS

    def run(self, **kwargs: object) -> None:
        pending = NodeMatcher(addnodes.pending_xref, embed, nodes.raw, written_in=Any)
        for node in list(pending.findall(self.document)):
            if "media" in node:
                self.resolve_media(node)
                continue
            target = locate(self.env, node["written_in"], node["href"])
            if not (isinstance(target, Dead) and find_object(self.env, node["href"])):
                node.replace_self(self.reference(node, target))

    def reference(self, node: nodes.Element, target: Target) -> nodes.Element:
        found = target.instead if isinstance(target, Dead) else target
        assert isinstance(node[0], nodes.Element)
        content = node[0].children or [nodes.Text(_title(self.env, found) or node["href"])]
        builder = builder_of(self.env)
        try:
            if isinstance(found, Page) and found.name in self.env.all_docs:
                link = make_refnode(builder, node["refdoc"], found.name, found.fragment, content)
            else:
                url = uri(builder, node["refdoc"], target)
                link = nodes.reference("", "", *content, refuri=url, internal="//" not in url)
        except NoUri:
            return nodes.inline("", "", *content)
        link.source, link.line = node.source, node.line
        if "reftitle" in node:
            link["reftitle"] = node["reftitle"]
        return link

    def resolve_media(self, node: nodes.Element) -> None:
        html = node["html"] if isinstance(node, embed) else node.astext()
        for href in node.attributes.pop("media"):
            with suppress(NoUri):
                target = locate(self.env, node["written_in"], href)
                url = uri(builder_of(self.env), self.env.docname, target)
                html = html.replace(f'"{escape(href)}"', f'"{escape(url)}"')
        if isinstance(node, embed):
            node["html"] = html
        else:
            node[:] = [nodes.Text(html)]
        del node["written_in"]


def register(app: Sphinx) -> None:
    app.add_post_transform(ResolveLinks)
    app.connect(PAGE_INPUTS, _check_links)
