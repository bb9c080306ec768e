"""What can be known of a page without reading it as a document."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import pipeline
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.util import files, frontmatter, notebooks
from benchpost.util.frontmatter import FrontMatter
from benchpost.util.languages import parse_language
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

MAX_PAGE_MEGABYTES = 5
# The source folder is often a whole repository.
NEVER_PAGES = (".*", "**/.*", "_build", "_readthedocs", "venv", "node_modules", "**/node_modules")

GENERATED = "benchpost-generated"
"""Event ``(app) -> Iterable[str]``, asked once all pages are read: the pages that a part
generates, by page name (``blogs/index``), and the files, by path (``blogs/atom.xml``)."""

IS_UNPUBLISHED = "benchpost-is-unpublished"
"""Event ``(app, path) -> True | None``: whether a file that a setting copies is withheld."""

WITHHOLDS_SOURCE = "benchpost-withholds-source"
"""Event ``(app, docname) -> True | None``: whether ``_sources`` must not hold a page's source."""

OUTSIDE_LINKS = "benchpost-outside-links"
"""Event ``(app) -> Iterable[OutsideLink]``, asked once all pages are read."""

OUTPUT_TAGS = "benchpost-output-tags"
"""Event ``(app) -> Iterable[tags]``: further sets of builder tags under which this build
resolves pages, as when the website prints its posts."""

HAS_POSTS = "benchpost-has-posts"
"""Event ``(app) -> True | None``: whether the site has posts, and withholds drafts."""

PICTURE_RECIPES = "benchpost-picture-recipes"
"""Event ``(app) -> Iterable[(key of env.images, recipe)]``: copies for cards and sharing."""

FORWARDS = "benchpost-forwards"
"""Event ``(app) -> Mapping[docname, href]``: sources that are only a link, and have no page."""

FILL_ROLES = "benchpost-fill-roles"
"""Event ``(app, docname, markdown, line) -> str``: front matter text with its roles replaced."""

BYLINE_LINKS = "benchpost-byline-links"
"""Event ``(app, post) -> Iterable[(label, path in the website)]``: files to offer in a byline."""

FORMULA_TEXT = "benchpost-formula-text"
"""Event ``(app, tex) -> str | None``: a formula from outside a page, as plain text."""

LANGUAGE = "benchpost-page-language"
"""Event ``(app, docname) -> str | None``: a page's language, where more than ``lang:`` tells it."""


@dataclass(frozen=True)
class OutsideLink:
    """A link that is in no page's doctree, such as one of ``news.yml`` or of a gallery."""

    page: str
    """The page that shows it, or else the file in which it is written."""
    href: str
    is_withheld: bool = False


@known_from(Phase.SET_UP)
def _known_front_matter(env: BuildEnvironment) -> dict[str, FrontMatter]:
    return {}


def front_matter(env: BuildEnvironment, docname: str) -> FrontMatter:
    """A page's front matter as it is on disk, even before the page is read.

    Its problems are reported by the Markdown parser, so only for pages that are read.
    """
    known = _known_front_matter(env)
    if docname not in known:
        known[docname] = read_front_matter(env.doc2path(docname))
    return known[docname]


def megabytes_allowed(path: Path) -> int:
    """The size limit of a page's file."""
    return notebooks.MAX_MEGABYTES if path.suffix == notebooks.SUFFIX else MAX_PAGE_MEGABYTES


def read_front_matter(path: Path) -> FrontMatter:
    """The front matter of a Markdown file or a notebook."""
    if path.suffix == ".rst" or not path.is_file():
        return FrontMatter()
    try:
        text, _ = files.decode(files.read_bytes(path, megabytes_allowed(path)))
        if path.suffix == notebooks.SUFFIX:
            return notebooks.front_matter(notebooks.load(text))
    except InputError as error:
        return FrontMatter(problems=(error.problem,), is_readable=False)
    return frontmatter.parse(text)


def generated(env: BuildEnvironment) -> frozenset[str]:
    """The pages and files that links may lead to although they have no source."""
    return frozenset(name for names in env.events.emit(GENERATED) for name in names)


def language_of(env: BuildEnvironment, docname: str) -> str:
    """The language of a page, in which it shows its labels."""
    told: str | None = env.events.emit_firstresult(LANGUAGE, docname)
    return told or parse_language(front_matter(env, docname).text("lang")) or env.config.language


def _renew(app: Sphinx, docname: str, source: list[str]) -> None:
    """The preview reads an edited page again between builds."""
    if app.config.benchpost_preview:
        _known_front_matter(app.env).pop(docname, None)


def register(app: Sphinx) -> None:
    pipeline.START_PAGE.connect(app, _renew)
    for event in (
        *(GENERATED, IS_UNPUBLISHED, WITHHOLDS_SOURCE, OUTSIDE_LINKS, OUTPUT_TAGS, HAS_POSTS),
        *(PICTURE_RECIPES, FORWARDS, FILL_ROLES, BYLINE_LINKS, FORMULA_TEXT, LANGUAGE),
    ):
        app.add_event(event)
