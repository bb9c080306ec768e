"""Every use of another package's private names, but for those in ``speed``. Each has a test."""

from __future__ import annotations

import codecs
from contextlib import contextmanager
from importlib.metadata import distribution
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from sphinx import application
from sphinx.domains.std import StandardDomain
from sphinx.util.tags import Tags

from benchpost.util import files

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Set

    from _typeshed import ReadableBuffer
    from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment
    from sphinx.project import Project
    from sphinx.search import IndexBuilder

_Builder = TypeVar("_Builder", bound="Builder")
_ALLOWED_IN_TOCTREES: set[str] = set()


def is_set_by_user(config: Config, name: str) -> bool:
    """Whether ``conf.py`` or ``-D`` sets ``name``.

    Nothing public tells ``html_theme = "alabaster"`` from no setting at all.
    """
    return name in config._raw_config or name in config.overrides


def written_in_conf(config: Config, name: str) -> Any:
    """What ``conf.py`` gave a setting before ``-D`` or an extension changed it, or None."""
    return config._raw_config.get(name)


class _LenientDecoder(codecs.BufferedIncrementalDecoder):
    def _buffer_decode(self, input: ReadableBuffer, errors: str, final: bool) -> tuple[str, int]:
        return _decode(input) if final else ("", 0)


def _decode(data: ReadableBuffer, errors: str = "strict", /) -> tuple[str, int]:
    return files.decode(bytes(data))[0], memoryview(data).nbytes


LENIENT_ENCODING = "benchpost_text"
"""``files.decode`` as a codec. Sphinx decodes a page before any event fires, and stops the build
at a bad byte; the name of the encoding is the only way in."""
_CODEC = codecs.CodecInfo(codecs.utf_8_encode, _decode, incrementaldecoder=_LenientDecoder)
codecs.register({LENIENT_ENCODING: _CODEC}.get)


def remove_stylesheet(app: Sphinx, name: str) -> None:
    """Undo another extension's ``add_css_file``."""
    app.registry.css_files[:] = [sheet for sheet in app.registry.css_files if sheet[0] != name]


def math_renderers(app: Sphinx) -> set[str]:
    """The names that extensions have given to ``add_html_math_renderer``."""
    return set(app.registry.html_inline_math_renderers)


def maths_font() -> Path:
    """STIX Two Math. ziamath offers no name for its copy, and is slow to import."""
    return Path(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))


def builder_of(env: BuildEnvironment) -> Builder:
    """The running builder. A post-transform needs it for URLs, and ``env.app`` is deprecated."""
    return env._app.builder


def relative_to_including_page(renderer: SphinxRenderer, destination: str) -> str:
    """Apply the ``relative-docs`` option of MyST's ``include``, as its own links do."""
    return renderer._handle_relative_docs(destination)


def forget_unused_terms(indexer: IndexBuilder) -> None:
    """Sphinx keeps the words of a withdrawn page in the search index, with no page to them."""
    for mapping in (indexer._mapping, indexer._title_mapping):
        for term in [term for term, docnames in mapping.items() if not docnames]:
            del mapping[term]


def allow_in_toctrees(name: str, leads_to: str, title: str) -> None:
    """Let toctrees name a page that has no source, as they may name ``genindex``."""
    StandardDomain._virtual_doc_names[name] = (leads_to, title)
    _ALLOWED_IN_TOCTREES.add(name)


def reset_toctree_names() -> None:
    """The table belongs to the class, so a build inherits the entries of the one before."""
    while _ALLOWED_IN_TOCTREES:
        del StandardDomain._virtual_doc_names[_ALLOWED_IN_TOCTREES.pop()]


def name_as_source(env: BuildEnvironment, path: Path) -> str:
    """A page name for which ``env.doc2path`` gives a file that is no page.

    ``linkcheck`` knows a link's place only as a page name, and would report ``news.yml.rst``.
    """
    relative = path.relative_to(env.srcdir)
    env.project._docname_to_path[relative.as_posix()] = relative
    return relative.as_posix()


def find_pages_with(kind: type[Project]) -> None:
    """No event comes between the making of the project and its first search for pages."""
    vars(application)["Project"] = kind


def add_page(project: Project, docname: str, path: Path) -> None:
    """Record a page that ``discover`` would miss. ``path`` is from the source folder."""
    project.docnames.add(docname)
    project._path_to_docname[path] = docname
    project._docname_to_path[docname] = path


def replace_indexer(
    builder: StandaloneHTMLBuilder, replace: Callable[[IndexBuilder], IndexBuilder]
) -> None:
    """Swap the builder's indexer on each build. No event comes between its making and its use."""
    load = builder.load_indexer

    def load_replacement(docnames: Set[str]) -> None:
        assert builder.indexer
        builder.indexer = replace(builder.indexer)
        load(docnames)

    builder.load_indexer = load_replacement  # type: ignore[method-assign]


def object_tables(indexer: IndexBuilder, page_numbers: dict[str, int]) -> dict[str, Any]:
    """The index's tables of domain objects. ``get_objects`` returns one and hides two."""
    indexer._objtypes, indexer._objnames = {}, {}
    objects = indexer.get_objects(page_numbers)
    types = {number: ":".join(key) for key, number in indexer._objtypes.items()}
    return {"objects": objects, "objtypes": types, "objnames": indexer._objnames}


@contextmanager
def building_with(app: Sphinx, kind: type[_Builder]) -> Iterator[_Builder]:
    """Let pages resolve as they do for another kind of builder, in the middle of a build.

    Post-transforms ask ``env._builder_cls`` which builder is running; nothing public changes it.
    """
    website, tags, env = app.builder, app.tags, app.env
    own = {website.name, website.format, f"builder_{website.name}", f"format_{website.format}"}
    try:
        app.tags = Tags([tag for tag in tags if tag not in own])
        app.builder = builder = kind(app, env)
        env._builder_cls = kind
        yield builder
    finally:
        app.builder, app.tags, env._builder_cls = website, tags, type(website)


def divert_pages(builder: StandaloneHTMLBuilder, folder: Path) -> None:
    """Write pages and their sources elsewhere.

    ``outdir`` itself has to stay, because the checksums of styles and scripts are read from it.
    """
    usual = builder.get_output_path

    def diverted(page_name: str) -> Path:
        return folder / usual(page_name).relative_to(builder.outdir)

    builder.get_output_path = diverted  # type: ignore[method-assign]
    builder._sources_dir = folder / "_sources"


def after_rendering(
    builder: StandaloneHTMLBuilder, change: Callable[[str, dict[str, Any]], str]
) -> None:
    """Pass each page's HTML and context through ``change``. No event follows the template."""
    render = builder.templates.render

    def changed(template: str, context: dict[str, Any]) -> str:
        return change(render(template, context), context)

    builder.templates.render = changed


def ignore_file_dates(builder: StandaloneHTMLBuilder) -> None:
    """Leave it to the ledger which pages to write. An event can only add to Sphinx's choice."""
    builder.get_outdated_docs = lambda: iter(())  # type: ignore[method-assign]


def optional_static_files(builder: StandaloneHTMLBuilder) -> Iterator[str]:
    """The names of the files that Sphinx puts in ``_static`` for some languages and themes only."""
    if builder._get_translations_js():
        yield "translations.js"
    if builder.dark_highlighter:
        yield "pygments_dark.css"
    for script in builder.indexer.get_js_stemmer_rawcodes() if builder.indexer else ():
        yield PurePath(script).name
