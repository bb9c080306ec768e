"""Every use of another package's private names, except those of the optional ``speed`` patches.

A correct build needs these, so none can be skipped: ``pyproject.toml`` bounds the versions of
their packages instead. They change one application's objects, or are undone when its build ends.
"""

from __future__ import annotations

from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from sphinx.domains.std import StandardDomain
from sphinx.jinja2glue import BuiltinTemplateLoader, SphinxFileSystemLoader
from sphinx.util.tags import Tags

from benchpost.core.patching import patches
from benchpost.core.state import PageStore

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Set

    from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment
    from sphinx.project import Project
    from sphinx.search import IndexBuilder

_Builder = TypeVar("_Builder", bound="Builder")


def is_set_by_user(config: Config, name: str) -> bool:
    """Whether ``conf.py`` or ``-D`` sets ``name``.

    Nothing public tells ``html_theme = "alabaster"`` from no setting at all.
    """
    return name in config._raw_config or name in config.overrides


def written_in_conf(config: Config, name: str) -> Any:
    """What ``conf.py`` gave a setting before ``-D`` or an extension changed it, or None."""
    return config._raw_config.get(name)


@contextmanager
def pillow_reusing_memory() -> Iterator[None]:
    """Have Pillow keep a few freed blocks: asking the system for each is a tenth of its time."""
    from PIL import Image

    core = Image.core  # type: ignore[attr-defined]
    before = core.get_blocks_max()
    core.set_blocks_max(max(before, 8))
    try:
        yield
    finally:
        core.set_blocks_max(before)


def remove_stylesheet(app: Sphinx, name: str) -> None:
    """Undo another extension's ``add_css_file``."""
    app.registry.css_files[:] = [sheet for sheet in app.registry.css_files if sheet[0] != name]


def loaded_assets(env: BuildEnvironment) -> list[str]:
    """The names that extensions have given to ``add_css_file`` and ``add_js_file``."""
    registry = env._app.registry
    return [name for name, _ in (*registry.css_files, *registry.js_files) if name]


def math_renderers(app: Sphinx) -> set[str]:
    """The names that extensions have given to ``add_html_math_renderer``."""
    return set(app.registry.html_inline_math_renderers)


def builder_of(env: BuildEnvironment) -> Builder:
    """The running builder. A post-transform needs it for URLs, and ``env.app`` is deprecated."""
    return env._app.builder


def relative_to_including_page(renderer: SphinxRenderer, destination: str) -> str:
    """Apply the ``relative-docs`` option of MyST's ``include``, as its own links do."""
    return renderer._handle_relative_docs(destination)


def forget_unused_terms(indexer: IndexBuilder) -> None:
    """Drop the search terms of removed pages, which Sphinx keeps with an empty list of pages."""
    for mapping in (indexer._mapping, indexer._title_mapping):
        for term in [term for term, docnames in mapping.items() if not docnames]:
            del mapping[term]


def allow_in_toctrees(env: BuildEnvironment, name: str, leads_to: str, title: str) -> None:
    """During this build, let toctrees name a page that has no source, like ``genindex``."""

    @contextmanager
    def allowed() -> Iterator[None]:
        names = StandardDomain._virtual_doc_names  # Sphinx reads it from the class.
        original = names.copy()
        names[name] = (leads_to, title)
        try:
            yield
        finally:
            names.clear()
            names.update(original)

    patches(env).apply(allowed)


def extend_theme(builder: Builder, folder: Path) -> None:
    """Put a folder of templates between the user's and the theme's, where ``!name`` finds them.

    In ``templates_path`` they would be passed over by a user's ``{% extends "!page.html" %}``.
    """
    templates = builder.templates
    if isinstance(templates, BuiltinTemplateLoader):
        templates.loaders.insert(templates.templatepathlen, SphinxFileSystemLoader(folder))


def name_as_source(env: BuildEnvironment, path: Path) -> str:
    """A page name for which ``env.doc2path`` gives a file that is no page.

    ``linkcheck`` knows a link's place only as a page name, and would report ``news.yml.rst``.
    """
    relative = path.relative_to(env.srcdir)
    env.project._docname_to_path[relative.as_posix()] = relative
    return relative.as_posix()


def find_pages_with(app: Sphinx, kind: type[Project]) -> None:
    """Make the application's project an instance of a subclass.

    No event comes between its creation and its first search for pages, but domains are set up.
    """

    class ProjectHook(PageStore[None]):
        name = "benchpost-project"

        def setup(self) -> None:
            self.env.project.__class__ = kind

    app.add_domain(ProjectHook)


def add_page(project: Project, docname: str, path: Path) -> None:
    """Record a page that ``discover`` would miss. ``path`` is from the source folder."""
    project.docnames.add(docname)
    project._path_to_docname[path] = docname
    project._docname_to_path[docname] = path


def replace_indexer(
    builder: StandaloneHTMLBuilder, replace: Callable[[IndexBuilder], IndexBuilder]
) -> None:
    """Swap the builder's indexer on each build. No event comes before its first use."""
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
