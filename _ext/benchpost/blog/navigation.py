"""The blog's one entry in the sidebar, and toctrees and roles that name the index or a draft."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.directives.other import TocTree
from sphinx.transforms import SphinxTransform
from sphinx.util import docname_join
from sphinx.util.nodes import explicit_title_re

from benchpost.blog.listings import TITLE
from benchpost.blog.pages import has_blog
from benchpost.core import compat, pipeline
from benchpost.core.builders import website_builder
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.state import PageStore
from benchpost.site.cards import Cards
from benchpost.site.links.targets import Page
from benchpost.site.posts import introduction, layout
from benchpost.site.survey import survey
from benchpost.site.templating import fill
from benchpost.util.files import digest_of
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


_PYDATA_HEADER = "generate_header_nav_html"
_PRETENDED = "benchpost_pretended_pages"


class _Assumed(PageStore[dict[str, str]]):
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
        assumed = _Assumed.of(env).setdefault(env.docname, {})
        kept = []
        for entry in self.content:
            explicit = explicit_title_re.match(entry)
            written = explicit[2] if explicit else entry
            name = docname_join(env.docname, _without_suffix(env, written))
            if assumed.setdefault(name, _kind_of(env, name)) != "pageless":
                kept.append(entry)
        self.content = StringList(kept)
        super().parse_content(toctree)
        _settle(env, toctree)


def _settle(env: BuildEnvironment, toctree: addnodes.toctree) -> None:
    """Some themes look up the title of an entry that has none, and the index is no document."""
    toctree["includefiles"] = [n for n in toctree["includefiles"] if n in env.found_docs]
    name_of_blog = translate(TITLE, env.config.language)
    toctree["entries"] = [
        (name_of_blog if not title and _kind_of(env, name) == "index" else title, name)
        for title, name in toctree["entries"]
        if _kind_of(env, name) != "pageless"
    ]


class _PretendPages(SphinxTransform):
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
        if pretended := {name for name, kind in kinds.items() if kind in ("index", "pageless")}:
            env.found_docs.update(pretended)
            env.current_document[_PRETENDED] = pretended
        if kinds:
            _Assumed.of(env).setdefault(env.docname, {}).update(kinds)


class _StopPretending(SphinxTransform):
    default_priority = pipeline.REMOVE_PLACEHOLDER_DOCS

    def apply(self, **kwargs: object) -> None:
        if pretended := self.env.current_document.get(_PRETENDED):
            self.env.found_docs.difference_update(pretended)
            for toctree in self.document.findall(addnodes.toctree):
                _settle(self.env, toctree)


def _without_suffix(env: BuildEnvironment, written: str) -> str:
    suffix = next((one for one in env.config.source_suffix if written.endswith(one)), "")
    return written.removesuffix(suffix)


def _start(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    index = layout(env).index
    if _kind_of(env, index) == "index":
        title = translate(TITLE, app.config.language)
        has_index = website_builder(app) or app.builder.name == "pdf"
        compat.allow_in_toctrees(env, index, index if has_index else app.config.root_doc, title)
    return [
        docname
        for docname, assumed in _Assumed.of(env).items()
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


def _reachable_toctrees(env: BuildEnvironment) -> Iterator[addnodes.toctree]:
    waiting, seen = [env.config.root_doc], {env.config.root_doc}
    while waiting:
        toc = env.tocs.get(waiting.pop())
        for toctree in toc.findall(addnodes.toctree) if toc else ():
            yield toctree
            waiting += [name for name in toctree["includefiles"] if name not in seen]
            seen.update(toctree["includefiles"])


class _Sidebar:
    def __init__(self) -> None:
        self.needs_entry = False

    def inputs(self, app: Sphinx) -> dict[str, object]:
        """Every page shows the sidebar, yet Sphinx rewrites none of them when it changes."""
        env = app.env
        if not website_builder(app):
            return {}
        toctrees = list(_reachable_toctrees(env))
        names = [env.config.root_doc, *(name for tree in toctrees for _, name in tree["entries"])]
        is_placed = {layout(env).index, introduction(env)}.intersection(names)
        self.needs_entry = has_blog(env) and not is_placed
        shown = (
            self.needs_entry and layout(env).prefixes,
            [
                [tree.get(key) for key in ("caption", "entries", "hidden", "numbered", "maxdepth")]
                for tree in toctrees
            ],
            [env.titles[name].pformat() for name in names if name in env.titles],
        )
        return dict.fromkeys(env.all_docs, digest_of(shown))

    def add_entry(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        if self.needs_entry and (toctree := context.get("toctree")):
            entry = _entry(app, page, "sidebar.html")
            context["toctree"] = lambda **options: entry + toctree(**options)

    def add_to_header(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        """PyData's theme shows the top of the site in its header, without asking ``toctree``."""
        if self.needs_entry and (links := context.get(_PYDATA_HEADER)):
            entry = _entry(app, page, "pydata-entry.html")
            context[_PYDATA_HEADER] = lambda *args, **options: entry + links(*args, **options)


def _entry(app: Sphinx, page: str, template: str) -> str:
    blog, lang = layout(app.env), language_of(app.env, page)
    return fill(
        app.env,
        template,
        lang,
        title=translate(TITLE, lang),
        href=app.builder.get_relative_uri(page, blog.index) or "#",
        is_current=blog.prefix_of(page) is not None,
    )


def _mark_placed_entry(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """A post is in no toctree, so the entry of the index stands for it in Furo's sidebar."""
    blog, tree = layout(app.env), context.get("furo_navigation_tree", "")
    if not tree or "current-page" in tree or blog.prefix_of(page) is None:
        return
    href = re.escape(app.builder.get_relative_uri(page, blog.index))
    entry = rf'(<li class="toctree-l\d+[^"]*)("><a class="reference internal" href="{href}">)'
    context["furo_navigation_tree"] = re.sub(entry, r"\1 current current-page\2", tree, count=1)


def register(app: Sphinx) -> None:
    sidebar = _Sidebar()
    app.add_domain(_Assumed)
    app.add_directive("toctree", BlogAwareTocTree, override=True)
    app.add_transform(_PretendPages)
    app.add_transform(_StopPretending)
    pipeline.CHECK_TOCTREES.connect(app, _start)
    app.connect(PAGE_INPUTS, sidebar.inputs)
    pipeline.DECORATE_PAGE.connect(app, sidebar.add_entry)
    pipeline.EXTEND_HEADER.connect(app, sidebar.add_to_header)
    pipeline.MARK_SIDEBAR.connect(app, _mark_placed_entry)
    pipeline.RESOLVE_BLOG_INDEX.connect(app, _resolve_index)
