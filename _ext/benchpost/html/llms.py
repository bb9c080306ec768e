"""Each page as Markdown beside its HTML, and ``llms.txt``, which lists them (llmstxt.org).

A copy is written from the doctree that the HTML was, so its numbers, links and includes are filled
in. The extensions for this either copy sources as they are, or build the whole site a second time.
"""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from benchpost.blog.cards import target_of
from benchpost.blog.catalogue import catalogue, other_pages
from benchpost.core import METADATA, ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import GENERATED
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.html.markdown_writer import to_markdown
from benchpost.site.links.targets import uri_if_any
from benchpost.site.public_files import has_own_file
from benchpost.site.survey import page_status
from benchpost.util.files import write_atomically
from benchpost.util.labels import translate
from benchpost.util.markdown import escape, link

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.site.posts import Post

_INDEX = "llms.txt"
_SUFFIX = ".md"


def _is_wanted(app: Sphinx) -> bool:
    has_another = any(name.startswith("sphinx_llm") for name in app.extensions)
    return bool(app.config.html_copy_source) and not has_another


def _has_index(app: Sphinx) -> bool:
    return _is_wanted(app) and not has_own_file(app.env, _INDEX)


@known_from(Phase.RESOLVE)
def _copies(env: BuildEnvironment) -> dict[str, str]:
    """The path in the website of each page's copy."""
    return {}


def _claim_copies(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Pages may be written in other processes, so their copies are claimed beforehand."""
    if not is_website(app.builder) or not _is_wanted(app):
        return []
    record, stale = ledger.of(env), []
    for docname in sorted(env.all_docs.keys() - {"404"}):
        path = record.name_of(app.builder.get_output_path(docname)) + _SUFFIX
        if page_status(env, docname) != "published" or has_own_file(env, path):
            continue
        if not ledger.is_current(app, path, ()):
            stale.append(docname)
        if path in record.manifest.claimed:
            _copies(env)[docname] = path
    return stale


def _byline(post: Post | None) -> str:
    if not post:
        return ""
    date = post.date.isoformat() if post.date else ""
    facts = (date, ", ".join(one.name for one in post.authors))
    return escape(" · ".join(filter(None, facts)))


def _write_copy(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is not None and is_website(app.builder) and page in _copies(app.env):
        text = to_markdown(doctree, _byline(catalogue(app.env).by_docname.get(page)))
        path = f"{app.builder.get_output_path(page)}{_SUFFIX}"
        write_atomically(path, text.encode(errors="replace"))


def _link_to_copy(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Have Furo's "View this page" lead to the copy, if it has no source to lead to."""
    others = ("sourcename", "theme_source_view_link", "theme_source_repository")
    needs_link = context.get("show_source") and not any(map(context.get, others))
    if needs_link and is_website(app.builder) and page in _copies(app.env):
        context["theme_source_view_link"] = quote(posixpath.basename(_copies(app.env)[page]))


def _entry(app: Sphinx, page: Post) -> str:
    if page.link:
        url = uri_if_any(app.builder, "index", target_of(app.env, page))
    else:
        url = quote(_copies(app.env).get(page.docname, ""))
    if not url or page.status != "published":
        return ""
    address = url if "//" in url else site_url(app.config) + url
    summary = f": {escape(page.summary)}" if page.summary else ""
    return f"- {link(escape(page.title), address)}{summary}\n"


def _write_index(app: Sphinx) -> None:
    if not is_website(app.builder) or not _has_index(app):
        return
    env, lang, pages = app.env, app.config.language, other_pages(app.env)
    home = pages.get(app.config.root_doc)
    in_order = dict.fromkeys([*app.builder.relations, *pages])
    sections = {
        translate("Documentation", lang): [pages[name] for name in in_order if name in pages],
        translate("Blog", lang): list(catalogue(env).everything),
    }
    parts = [f"# {escape(app.config.project)}\n"]
    if home and home.summary and home.status == "published":
        parts.append(f"> {escape(home.summary)}\n")
    for heading, listed in sections.items():
        if entries := "".join(_entry(app, page) for page in listed):
            parts.append(f"## {heading}\n\n{entries}")
    ledger.write_output(app, _INDEX, "\n".join(parts).encode(errors="replace"))


def _skip_built_copies(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    """A built site may lie inside the source folder, and its copies are no sources."""
    copies = {n for n in added if n.endswith(".html") and Path(env.srcdir, n).is_file()}
    added -= copies
    env.found_docs.difference_update(copies)
    return []


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.blog.catalogue")
    app.connect(GENERATED, lambda app: [_INDEX] if _has_index(app) else [])
    app.connect(
        PAGE_INPUTS, lambda app: {p.docname: _byline(p) for p in catalogue(app.env).everything}
    )
    pipeline.SKIP_BUILT_COPIES.connect(app, _skip_built_copies)
    app.connect("env-get-updated", _claim_copies)
    pipeline.COPY_AS_MARKDOWN.connect(app, _write_copy)
    app.connect("html-page-context", _link_to_copy)
    pipeline.WRITE_FILES.connect(app, _write_index)
    return METADATA
