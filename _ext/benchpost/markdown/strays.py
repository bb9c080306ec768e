"""Keep an existing site's stray Markdown files, such as its README, from becoming pages."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sphinx.util import docname_join
from sphinx.util.logging import getLogger
from sphinx.util.matching import patfilter

from benchpost.core.compat import builder_of
from benchpost.core.conf_file import assignments
from benchpost.core.pages import MAX_PAGE_MEGABYTES, front_matter
from benchpost.site import existing
from benchpost.site.layout import Layout
from benchpost.util import files
from benchpost.util.docnames import FOLDER_PAGES, READMES
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

logger = getLogger(__name__)

# Sphinx would warn about a stray while reading it, so links are found in the unparsed text.
_TOCTREE_ENTRY = re.compile(r"^[ \t]*([^\s<>][^\n<>:]*)$", re.MULTILINE)
_LINK = re.compile(
    r"(?:\]\(|\]: |<|href=.|\b(?:doc|any)[:}]`|\b(?:file|glob|link): +)([^\s<>()`\"'#]+)"
)
_GLOB = re.compile(r"[\w./-]*+(?:(?:\*\*?|\?|\[[\w!-]+\])[\w./-]*+){1,3}")
_INCLUDE = re.compile(r"\binclude(?:::|\}) +(\S+)")
_SUFFIX = re.compile(r"\.(?:md|markdown|html)$")
_OTHER_LISTS_OF_PAGES = ("news.yml", "_toc.yml")


def leave_out(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    """Drop each file that only Benchpost can read, unless it is a post or a page links to it."""
    strays = _strays(env) if existing.extends_existing_site(env) else set()
    for docname in sorted(strays):
        logger.info("%s is left out: no page leads to it", env.doc2path(docname, base=False))
    for names in (env.found_docs, added, changed):
        names.difference_update(strays)
    removed.update(strays & env.all_docs.keys())
    return []


def _strays(env: BuildEnvironment) -> set[str]:
    blog = Layout.of(env.config.benchpost_blog_dirs)
    # By now Sphinx has merged our suffixes into the setting's value.
    statement = assignments(builder_of(env).confdir / "conf.py").get("source_suffix")
    declared = ast.unparse(statement) if statement else ""
    strays = {
        docname
        for docname in env.found_docs - {"404"}
        if not existing.could_read(env, docname)
        and env.doc2path(docname).suffix not in declared
        and blog.prefix_of(docname) is None
        and "orphan" not in front_matter(env, docname).fields
    }
    waiting = [str(env.doc2path(docname, base=False)) for docname in env.found_docs - strays]
    waiting += _OTHER_LISTS_OF_PAGES
    while strays and waiting:
        named = strays.intersection(_named_by(env, waiting.pop(), strays))
        strays -= named
        waiting += [str(env.doc2path(docname, base=False)) for docname in named]
    return strays


def _text(path: Path) -> str:
    with suppress(InputError):
        return files.read_text(path, MAX_PAGE_MEGABYTES)
    return ""


def _named_by(env: BuildEnvironment, path: str, docnames: set[str]) -> Iterator[str]:
    """The docnames that a file's toctrees and links may refer to. Globs never match a README."""
    text = _text(env.srcdir / path)
    for name in _INCLUDE.findall(text):
        folder = env.srcdir if name.startswith("/") else (env.srcdir / path).parent
        text += "\n" + _text(folder / name.lstrip("/"))

    def docname(written: str) -> str:
        return docname_join(path.replace("\\", "/"), _SUFFIX.sub("", unquote(written).strip()))

    links = _LINK.findall(text)
    yield from (f"{docname(link)}/{page}" for link in links for page in FOLDER_PAGES)
    has_globs = "glob:" in text
    for written in (*links, *_TOCTREE_ENTRY.findall(text)):
        yield docname(written)
        if has_globs and _GLOB.fullmatch(written):
            yield from patfilter(docnames - set(READMES), docname(written))
