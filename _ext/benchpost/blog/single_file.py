"""Put the posts at the end of the outputs that hold only what toctrees lead to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import inline_all_toctrees

from benchpost.blog.catalogue import catalogue
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.site.layout import introduction

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment


def _unplaced(env: BuildEnvironment) -> list[str]:
    """The blog's pages that no toctree holds, newest first."""
    posts = catalogue(env)
    names = [one.docname for post in posts.posts for one in posts.versions(post)]
    placed = {name for included in env.toctree_includes.values() for name in included}
    return [n for n in (introduction(env), *names) if n in env.all_docs and n not in placed]


class AppendPosts(SphinxPostTransform):
    default_priority = pipeline.APPEND_POSTS
    builders = ("singlehtml", "latex", "texinfo")

    def run(self, **kwargs: object) -> None:
        root, builder = self.config.root_doc, builder_of(self.env)
        if self.document.get("docname") != root or not (names := _unplaced(self.env)):
            return
        holder = self.document.copy()
        holder += addnodes.toctree(includefiles=names)
        inlined: set[str] = getattr(builder, "docnames", set())  # LaTeX links only to these.
        posts = inline_all_toctrees(builder, inlined, root, holder, str, [root]).children
        top = self.document.next_node(nodes.section)
        (self.document if top is None else top).extend(posts)


def _add_to_spine(app: Sphinx, builder: Builder) -> None:
    if builder.name == "epub":
        env, files = app.env, app.config.epub_post_files
        posts = ((builder.get_target_uri(n), env.titles[n].astext()) for n in _unplaced(env))
        app.config.epub_post_files = [*files, *(p for p in posts if p[0] not in dict(files))]


def register(app: Sphinx) -> None:
    app.add_post_transform(AppendPosts)
    app.connect("write-started", _add_to_spine)
