"""Which pages go in the book, and in what order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.util.matching import patmatch

from benchpost.site.posts import catalogue
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from sphinx.environment import BuildEnvironment


@dataclass(frozen=True)
class Entry:
    docname: str
    part: str = ""
    """The caption of the root page's toctree that leads to it."""
    parents: tuple[str, ...] = ()


def entries(env: BuildEnvironment, patterns: Sequence[str]) -> list[Entry]:
    """The toctree's pages, then the posts, newest first, each followed by its translations.

    With patterns, only the pages that match one, and among them those in no toctree too.
    """
    root = env.config.root_doc
    found = {root: Entry(root)}
    for toctree in _toctrees(env, root):
        _walk(env, toctree, toctree.get("caption") or "", (), found)
    posts = [name for name in _posts(env) if name in env.all_docs and name not in found]
    if patterns:
        others = sorted(env.all_docs.keys() - found.keys() - set(posts))
        found |= {name: Entry(name) for name in others}
        wanted = {name for name in env.all_docs if any(matches(name, one) for one in patterns)}
        found = {name: entry for name, entry in found.items() if name in wanted}
        posts = [name for name in posts if name in wanted]
    elif len(found) + len(posts) > 1 and _only_lists_pages(env.get_doctree(root)):
        del found[root]
    part = translate("Blog", env.config.language) if found else ""
    return [*found.values(), *(Entry(name, part) for name in posts)]


def matches(docname: str, pattern: str) -> bool:
    """A pattern may name a page, or a folder that holds it."""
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
    found: dict[str, Entry],
) -> None:
    for docname in toctree["includefiles"]:
        if docname in env.all_docs and docname not in found:
            found[docname] = Entry(docname, part, parents)
            for inner in _toctrees(env, docname):
                _walk(env, inner, part, (*parents, docname), found)


def _posts(env: BuildEnvironment) -> Iterator[str]:
    posts = catalogue(env)
    return (version.docname for post in posts.posts for version in posts.versions(post))


def _only_lists_pages(doctree: nodes.document) -> bool:
    """Whether a page says nothing that the cover and the contents do not."""
    frame = (nodes.section, nodes.compound, addnodes.toctree, nodes.title, nodes.Invisible)
    elements = doctree.findall(nodes.Element, include_self=False)
    return all(isinstance(node, frame) or isinstance(node.parent, nodes.title) for node in elements)
