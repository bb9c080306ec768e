"""What can be known of a page without reading it as a document."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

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


def front_matter(env: BuildEnvironment, docname: str) -> FrontMatter:
    """A page's front matter as it is on disk, even before the page is read.

    Its problems are reported by the Markdown parser, so only for pages that are read.
    """
    path = Path(env.doc2path(docname))
    if path.suffix == ".rst":
        return FrontMatter()
    try:
        status = path.stat()
    except OSError:
        return FrontMatter()
    return _read_front_matter(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=20_000)
def _read_front_matter(path: Path, _version: tuple[int, ...]) -> FrontMatter:
    try:
        text, _ = files.decode(files.read_bytes(path, MAX_PAGE_MEGABYTES))
    except InputError as error:
        return FrontMatter(problems=(error.problem,), is_readable=False)
    return frontmatter.parse(text)


def generated(env: BuildEnvironment) -> frozenset[str]:
    """The pages and files that links may lead to although they have no source."""
    return frozenset(name for names in env.events.emit(GENERATED) for name in names)


def register(app: Sphinx) -> None:
    app.add_event(GENERATED)
    app.add_event(FORWARDS)
