"""``{gallery}``: tutorials, or any pages, as cards."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import docname_join
from sphinx.util.docutils import SphinxDirective
from sphinx.util.matching import patmatch

from benchpost.blog import cards
from benchpost.blog.catalogue import catalogue, other_pages
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import OUTSIDE_LINKS, OutsideLink
from benchpost.core.reporting import report
from benchpost.core.state import PageStore
from benchpost.site.survey import survey
from benchpost.util.docnames import is_folder_page
from benchpost.util.problems import Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.site.posts import Post

_DEFAULT = "/tutorials"


class _Galleries(PageStore[list[tuple[int, list[str]]]]):
    """The line and the entries of each gallery."""

    name = "benchpost-galleries"


class gallery(nodes.General, nodes.Element):  # noqa: N801
    """Stands for the cards until all pages are read."""


class Gallery(SphinxDirective):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        lines = "\n".join([*self.arguments, *self.content]).splitlines()
        entries = [line.strip() for line in lines if line.strip()] or [_DEFAULT]
        _Galleries.of(self.env).setdefault(self.env.docname, []).append((self.lineno, entries))
        return [gallery(entries=entries, page=self.env.docname)]


def _reading_order(env: BuildEnvironment) -> list[str]:
    """As the toctrees have them; then the others by name, with 2 before 10."""
    order: dict[str, None] = {}
    waiting = [env.config.root_doc]
    while waiting:
        if (name := waiting.pop()) not in order:
            order[name] = None
            waiting += reversed(env.toctree_includes.get(name, []))
    rest = sorted(env.all_docs, key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(9), name))
    return list(order | dict.fromkeys(rest))


def _is_named(entry: str, name: str) -> bool:
    if patmatch(name, entry) or name == entry:
        return True
    folder, stem = posixpath.split(name)
    if is_folder_page(stem) and patmatch(folder, entry):
        return folder != entry  # It stands for its folder, so it is not one of the pages in it.
    return name.startswith(f"{entry}/".lstrip("/"))


def _named_pages(env: BuildEnvironment, docname: str, entry: str, names: list[str]) -> list[str]:
    suffix = next((one for one in env.config.source_suffix if entry.endswith(one)), "")
    wanted = docname_join(docname, entry.removesuffix(suffix))
    found = [name for name in names if name != docname and _is_named(wanted, name)]
    # A folder that holds only its README is that one page.
    return found or [name for name in names if posixpath.dirname(name) == wanted != ""]


def _matches(
    env: BuildEnvironment, docname: str, entries: list[str]
) -> Iterator[tuple[str, list[Post]]]:
    pages = other_pages(env) | {post.docname: post for post in catalogue(env).posts}
    names = [n for n in dict.fromkeys([*_reading_order(env), *pages]) if n in pages]
    for entry in entries:
        found = _named_pages(env, docname, entry, names)
        if found or not _named_pages(env, docname, entry, list(survey(env).withheld)):
            yield entry, [pages[name] for name in found]


def _pages(env: BuildEnvironment, docname: str, entries: list[str]) -> list[Post]:
    found = (page for _, pages in _matches(env, docname, entries) for page in pages)
    return list({page.docname: page for page in found if page.docname != docname}.values())


def _check(app: Sphinx) -> dict[str, list[object]]:
    env = app.env
    inputs: dict[str, list[object]] = {}
    for docname, galleries in sorted(_Galleries.of(env).items()):
        for line, entries in galleries:
            for entry, pages in _matches(env, docname, entries):
                inputs.setdefault(docname, []).append(
                    [cards.card_inputs(env, page) for page in pages]
                )
                if not pages:
                    known = (f"/{name}" for name in env.all_docs)
                    wanted = f"/{docname_join(docname, entry)}"
                    remedy = did_you_mean(wanted, known, "name a page, a folder or a pattern")
                    problem = Problem(Kind.LINK, f'the gallery finds no "{entry}"', remedy, line)
                    report(env, problem, env.srcdir / env.doc2path(docname, base=False))
    return inputs


def _links(app: Sphinx) -> Iterator[OutsideLink]:
    env = app.env
    for docname, galleries in _Galleries.of(env).items():
        for entry in (entry for _, entries in galleries for entry in entries):
            for name in _named_pages(env, docname, entry, list(env.all_docs)):
                yield OutsideLink(docname, quote(f"/{name}.html"))


class ShowGalleries(SphinxPostTransform):
    default_priority = pipeline.SHOW_GALLERIES

    def run(self, **kwargs: object) -> None:
        for node in list(self.document.findall(gallery)):
            pages = _pages(self.env, node["page"], node["entries"])
            node.replace_self(cards.Cards(builder_of(self.env), node["page"]).grid(pages))


def register(app: Sphinx) -> None:
    app.add_domain(_Galleries)
    app.add_node(gallery)
    app.add_directive("gallery", Gallery)
    app.add_post_transform(ShowGalleries)
    app.connect(PAGE_INPUTS, _check)
    app.connect(OUTSIDE_LINKS, _links)
