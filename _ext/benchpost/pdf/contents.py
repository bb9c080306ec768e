"""The book's contents: which pages it has, in what order, and its index of terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.locale import _
from sphinx.util.matching import patmatch

from benchpost.blog.catalogue import catalogue
from benchpost.pdf.addresses import anchor_name
from benchpost.pdf.syntax import Code, array, ascii_string, call, join, string
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from sphinx.environment import BuildEnvironment

    from benchpost.pdf.addresses import Addresses
    from benchpost.pdf.builder import PdfBuilder


@dataclass(frozen=True)
class Chapter:
    """A page's place in the book."""

    docname: str
    part: str = ""
    """The caption of the root page's toctree that leads to it."""
    parents: tuple[str, ...] = ()


def chapters(env: BuildEnvironment, patterns: Sequence[str]) -> list[Chapter]:
    """The toctree's pages, then the posts, newest first, each followed by its translations.

    If there are patterns, only matching pages are kept, including those in no toctree.
    """
    root = env.config.root_doc
    found = {root: Chapter(root)}
    for toctree in _toctrees(env, root):
        _walk(env, toctree, toctree.get("caption") or "", (), found)
    posts = [name for name in _posts(env) if name in env.all_docs and name not in found]
    if patterns:
        others = sorted(env.all_docs.keys() - found.keys() - set(posts))
        found |= {name: Chapter(name) for name in others}
        wanted = {name for name in env.all_docs if any(matches(name, one) for one in patterns)}
        found = {name: chapter for name, chapter in found.items() if name in wanted}
        posts = [name for name in posts if name in wanted]
    elif len(found) + len(posts) > 1 and _only_lists_pages(env.get_doctree(root)):
        del found[root]
    part = translate("Blog", env.config.language) if found else ""
    return [*found.values(), *(Chapter(name, part) for name in posts)]


def matches(docname: str, pattern: str) -> bool:
    """True if a glob matches the page or one of its folders."""
    parts = docname.split("/")
    names = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
    return any(patmatch(name, pattern.strip("/")) for name in names)


def _toctrees(env: BuildEnvironment, docname: str) -> Iterator[addnodes.toctree]:
    return env.tocs[docname].findall(addnodes.toctree)


def _walk(
    env: BuildEnvironment,
    toctree: addnodes.toctree,
    part: str,
    parents: tuple[str, ...],
    found: dict[str, Chapter],
) -> None:
    for docname in toctree["includefiles"]:
        if docname in env.all_docs and docname not in found:
            found[docname] = Chapter(docname, part, parents)
            for inner in _toctrees(env, docname):
                _walk(env, inner, part, (*parents, docname), found)


def _posts(env: BuildEnvironment) -> Iterator[str]:
    posts = catalogue(env)
    return (version.docname for post in posts.posts for version in posts.versions(post))


def _only_lists_pages(doctree: nodes.document) -> bool:
    """True if a page has only headings and toctrees, which the contents already show."""
    frame = (nodes.section, nodes.compound, addnodes.toctree, nodes.title, nodes.Invisible)
    elements = doctree.findall(nodes.Element, include_self=False)
    return all(isinstance(node, frame) or isinstance(node.parent, nodes.title) for node in elements)


def index_of_terms(builder: PdfBuilder, addresses: Addresses) -> Code:
    """Sphinx's general index, for the pages in the book; "" if they have no entries."""
    pages = {uri: docname for docname, uri in addresses.pages.items()}

    def line(term: str, links: Sequence[tuple[object, object]], *, is_nested: bool) -> Code:
        places = (str(uri).partition("#") for _is_main, uri in links if uri)
        names = [anchor_name(pages[page], id_) for page, _mark, id_ in places if page in pages]
        if not names and any(uri for _is_main, uri in links):
            return ""  # It is only on pages that the book leaves out.
        return call("index-term", string(term), *map(ascii_string, names), nested=is_nested)

    groups = []
    for letter, entries in IndexEntries(builder.env).create_index(builder):
        lines = []
        for term, (links, subterms, _key) in entries:
            nested = [code for name, at in subterms if (code := line(name, at, is_nested=True))]
            own = line(term, links, is_nested=False) if links else ""
            if own or nested:
                lines += [own or line(term, (), is_nested=False), *nested]
        if lines:
            groups.append(array([string(letter), join(lines)]))
    return call("term-index", string(str(_("Index"))), *groups) if groups else ""
