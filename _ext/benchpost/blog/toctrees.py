"""Let toctrees and ``{doc}`` name the blog's generated index, or a withheld page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.directives.other import TocTree
from sphinx.transforms import SphinxTransform
from sphinx.util import docname_join
from sphinx.util.nodes import explicit_title_re

from benchpost.blog.cards import Cards
from benchpost.blog.listings import TITLE, has_blog
from benchpost.core import compat, pipeline
from benchpost.core.builders import website_builder
from benchpost.core.pages import language_of
from benchpost.core.state import PageStore
from benchpost.site.layout import layout
from benchpost.site.links.targets import Page
from benchpost.site.survey import survey
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


_PLACEHOLDERS = "benchpost_placeholders"


class _EntryKinds(PageStore[dict[str, str]]):
    """What each name in a page's toctrees stood for when the page was read."""

    name = "benchpost-toctree-entries"


def _kind_of(env: BuildEnvironment, name: str) -> str:
    if name in env.found_docs:
        return "page"
    if name in survey(env).withheld or name in survey(env).posts:
        return "pageless"
    if name != layout(env).index:
        return "missing"
    return "index" if has_blog(env) else "pageless"


class BlogAwareTocTree(TocTree):
    def parse_content(self, toctree: addnodes.toctree) -> None:
        env = self.env
        assumed = _EntryKinds.of(env).setdefault(env.docname, {})
        kept = []
        for entry in self.content:
            explicit = explicit_title_re.match(entry)
            written = explicit[2] if explicit else entry
            name = docname_join(env.docname, _without_suffix(env, written))
            if assumed.setdefault(name, _kind_of(env, name)) != "pageless":
                kept.append(entry)
        self.content = StringList(kept)
        super().parse_content(toctree)
        _drop_placeholders(env, toctree)


def _drop_placeholders(env: BuildEnvironment, toctree: addnodes.toctree) -> None:
    """Some themes look up the title of an entry that has none, and the index is no document."""
    toctree["includefiles"] = [n for n in toctree["includefiles"] if n in env.found_docs]
    name_of_blog = translate(TITLE, env.config.language)
    toctree["entries"] = [
        (name_of_blog if not title and _kind_of(env, name) == "index" else title, name)
        for title, name in toctree["entries"]
        if _kind_of(env, name) != "pageless"
    ]


class _AddPlaceholders(SphinxTransform):
    """sphinx-external-toc takes only names that are in ``found_docs``."""

    default_priority = pipeline.ADD_PLACEHOLDER_DOCS

    def apply(self, **kwargs: object) -> None:
        env = self.env
        pages = getattr(self.config, "external_site_map", {})
        page = pages and (
            pages.get(env.docname) or pages.get(env.doc2path(env.docname, False).as_posix())
        )
        names = [_without_suffix(env, name) for name in page.child_files()] if page else []
        kinds = {name: _kind_of(env, name) for name in names}
        if placeholders := {name for name, kind in kinds.items() if kind in ("index", "pageless")}:
            env.found_docs.update(placeholders)
            env.current_document[_PLACEHOLDERS] = placeholders
        if kinds:
            _EntryKinds.of(env).setdefault(env.docname, {}).update(kinds)


class _RemovePlaceholders(SphinxTransform):
    default_priority = pipeline.REMOVE_PLACEHOLDER_DOCS

    def apply(self, **kwargs: object) -> None:
        if placeholders := self.env.current_document.get(_PLACEHOLDERS):
            self.env.found_docs.difference_update(placeholders)
            for toctree in self.document.findall(addnodes.toctree):
                _drop_placeholders(self.env, toctree)


def _without_suffix(env: BuildEnvironment, written: str) -> str:
    suffix = next((one for one in env.config.source_suffix if written.endswith(one)), "")
    return written.removesuffix(suffix)


def _find_changed_toctrees(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    index = layout(env).index
    if _kind_of(env, index) == "index":
        title = translate(TITLE, app.config.language)
        has_index = website_builder(app) or app.builder.name == "pdf"
        compat.allow_in_toctrees(env, index, index if has_index else app.config.root_doc, title)
    return [
        docname
        for docname, assumed in _EntryKinds.of(env).items()
        if any(_kind_of(env, name) != kind for name, kind in assumed.items())
    ]


def _resolve_index(
    app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, content: nodes.Element
) -> nodes.Element | None:
    """Let ``{doc}`` and cards name the generated index, as toctrees may."""
    page, index = node.get("refdoc", env.docname), layout(env).index
    if node["reftype"] != "doc" or docname_join(page, node["reftarget"]) != index:
        return None
    if _kind_of(env, index) != "index":
        return None
    title = translate(TITLE, language_of(env, page))
    text = content if node.get("refexplicit") else nodes.inline("", title, classes=["doc"])
    return Cards(app.builder, page).link(Page(index), text)


def register(app: Sphinx) -> None:
    app.add_domain(_EntryKinds)
    app.add_directive("toctree", BlogAwareTocTree, override=True)
    app.add_transform(_AddPlaceholders)
    app.add_transform(_RemovePlaceholders)
    pipeline.CHECK_TOCTREES.connect(app, _find_changed_toctrees)
    app.connect("missing-reference", _resolve_index)
