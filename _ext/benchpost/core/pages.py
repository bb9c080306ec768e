"""What can be known of a page without reading it as a document."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from benchpost import files, frontmatter
from benchpost.frontmatter import FrontMatter
from benchpost.problems import InputError

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

MAX_PAGE_MEGABYTES = 5

GENERATED = "benchpost-generated"
"""Event ``(app) -> Iterable[str]``, asked once all pages are read: the pages that a part
generates, by page name (``blogs/index``), and the files, by path (``blogs/atom.xml``)."""

FORWARDS = "benchpost-forwards"
"""Event ``(app) -> Mapping[docname, href]``: sources that are only a link, and have no page."""

LANGUAGE = "benchpost-page-language"
"""Event ``(app, docname) -> str | None``: a page's language, where more than ``lang:`` tells it."""

_FRONT_MATTER: WeakKeyDictionary[BuildEnvironment, dict[str, FrontMatter]] = WeakKeyDictionary()


def front_matter(env: BuildEnvironment, docname: str) -> FrontMatter:
    """A page's front matter as it is on disk, even before the page is read.

    Its problems are reported by the Markdown parser, so only for pages that are read.
    """
    known = _FRONT_MATTER.setdefault(env, {})
    if docname not in known:
        known[docname] = _read_front_matter(env.doc2path(docname))
    return known[docname]


def _read_front_matter(path: Path) -> FrontMatter:
    if path.suffix == ".rst" or not path.is_file():
        return FrontMatter()
    try:
        text, _ = files.decode(files.read_bytes(path, MAX_PAGE_MEGABYTES))
    except InputError as error:
        return FrontMatter(problems=(error.problem,), is_readable=False)
    return frontmatter.parse(text)


def generated(env: BuildEnvironment) -> frozenset[str]:
    """The pages and files that links may lead to although they have no source."""
    return frozenset(name for names in env.events.emit(GENERATED) for name in names)


def language_of(env: BuildEnvironment, docname: str) -> str:
    told: str | None = env.events.emit_firstresult(LANGUAGE, docname)
    return told or front_matter(env, docname).text("lang") or env.config.language


def _forget_all(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    _FRONT_MATTER.pop(env, None)
    return []


def _renew(app: Sphinx, docname: str, source: list[str]) -> None:
    """The preview reads an edited page again between builds."""
    _FRONT_MATTER.get(app.env, {}).pop(docname, None)


def register(app: Sphinx) -> None:
    app.connect("env-get-outdated", _forget_all, priority=0)
    app.connect("source-read", _renew, priority=0)
    app.add_event(LANGUAGE)
    app.add_event(GENERATED)
    app.add_event(FORWARDS)
