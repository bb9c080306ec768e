"""Cache what Sphinx and its extensions compute again for each page, and skip what they discard."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.utils import DependencyList
from sphinx import events

from benchpost.core import cache, pipeline
from benchpost.core.builders import is_website
from benchpost.core.patching import patch_attribute, patches

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from docutils.frontend import Values
    from sphinx.application import Sphinx
    from sphinx.transforms import SphinxTransform


def cache_asset_tags(app: Sphinx) -> None:
    """Make each style's and script's tag once per folder. Sphinx resolves its file on each page."""
    tags: dict[tuple[str, object], str] = {}

    def cached(folder: str, make_tag: Callable[[object], str]) -> Callable[[object], str]:
        def tag(asset: object) -> str:
            if (known := tags.get((folder, asset))) is None:
                known = tags[folder, asset] = make_tag(asset)
            return known

        return tag

    def use_cache(app: Sphinx, page: str, _: str, context: dict[str, Any], __: object) -> None:
        folder = app.builder.get_target_uri(page).rpartition("/")[0]
        for name in ("css_tag", "js_tag"):
            context[name] = cached(folder, context[name])

    if is_website(app.builder):
        app.connect("write-started", lambda *_: tags.clear())
        pipeline.SHARE_ASSET_TAGS.connect(app, use_cache)


def cache_formatters(app: Sphinx) -> None:
    """Sphinx makes a Pygments formatter, with its style sheet, for every code block."""
    from sphinx.highlighting import PygmentsBridge

    if not (is_website(app.builder) and type(app.builder.highlighter) is PygmentsBridge):
        return
    highlighter: Any = app.builder.highlighter
    make_formatter, common_options = highlighter.get_formatter, highlighter.formatter_args
    formatters: dict[str, object] = {}

    def get_formatter(**options: object) -> object:
        if (key := repr((options, common_options))) not in formatters:
            formatters[key] = make_formatter(**options)
        return formatters[key]

    highlighter.get_formatter = get_formatter


def cache_parser_settings(app: Sphinx) -> None:
    """Sphinx and MyST each build an option parser for every page, only to get its defaults."""
    from myst_parser.mdit_to_docutils import base
    from sphinx.util import docutils

    patch_attribute(app, docutils, "_get_settings", _copy_cached_settings)
    patch_attribute(app, base, "get_default_settings", _copy_cached_settings)


def _copy_cached_settings(make_settings: Callable[..., Values]) -> Callable[..., Values]:
    made: dict[tuple[type, ...], tuple[object, Values]] = {}

    def settings(*components: object, **options: object) -> Values:
        kinds = tuple(each if isinstance(each, type) else type(each) for each in components)
        if kinds not in made or made[kinds][0] != options:
            made[kinds] = options, make_settings(*components, **options)
        copy = made[kinds][1].copy()
        copy.record_dependencies = DependencyList()
        return copy

    return settings


def cache_templates(app: Sphinx) -> None:
    """Keep the theme's compiled templates between builds. This is for rebuilds."""
    if templates := getattr(getattr(app.builder, "templates", None), "environment", None):
        templates.bytecode_cache = cache.compiled_templates(app.builder, "theme-templates")


def skip_debug_messages(app: Sphinx) -> None:
    """Sphinx formats a message for every event, with each page's whole HTML in it, and drops it."""

    def nothing(*_: object) -> str:
        return ""

    @contextmanager
    def without_repr() -> Iterator[None]:
        vars(events)["repr"] = nothing  # It shadows the built-in function, in that module only.
        try:
            yield
        finally:
            vars(events).pop("repr", None)

    def apply(app: Sphinx, *_: object) -> list[str]:
        patches(app.env).apply(without_repr)
        return []

    if app.verbosity == 0:
        patch_attribute(app, events.logger, "debug", lambda _: nothing)
        pipeline.APPLY_PATCHES.connect(app, apply)


def skip_design_transforms(app: Sphinx) -> None:
    """sphinx-design looks at every node of every page, though few pages have its components."""
    from sphinx_design.aside import AsideHtmlTransform
    from sphinx_design.dropdown import DropdownHtmlTransform
    from sphinx_design.tabs import TabSetHtmlTransform

    for transform in (AsideHtmlTransform, DropdownHtmlTransform, TabSetHtmlTransform):
        patch_attribute(app, transform, "run", _only_with_components)


def _only_with_components(run: Callable[..., None]) -> Callable[..., None]:
    def guarded(transform: SphinxTransform, **kwargs: object) -> None:
        boxes = transform.document.findall(nodes.container)
        if any("design_component" in box.attributes for box in boxes):
            run(transform, **kwargs)

    return guarded
