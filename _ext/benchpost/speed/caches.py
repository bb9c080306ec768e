"""Keep compiled templates between builds, and only a few doctrees in memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jinja2 import FileSystemBytecodeCache

from benchpost.core import cache, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx

DOCTREES_IN_MEMORY = 100


def _spare_memory(app: Sphinx, *_: object) -> None:
    """Sphinx holds each doctree from reading to writing, though it can load them from files."""
    for doctrees in (app.env._write_doc_doctree_cache, app.env._pickled_doctree_cache):
        while len(doctrees) > DOCTREES_IN_MEMORY:
            doctrees.popitem()


def _keep_compiled_templates(app: Sphinx) -> None:
    if templates := getattr(getattr(app.builder, "templates", None), "environment", None):
        (compiled := cache.folder(app) / "templates").mkdir(exist_ok=True)
        templates.bytecode_cache = FileSystemBytecodeCache(str(compiled))


def register(app: Sphinx) -> None:
    pipeline.ADAPT_TO_BUILDER.connect(app, _keep_compiled_templates)
    pipeline.START_PAGE.connect(app, _spare_memory)
    pipeline.NOTE_RESOLVED_PAGE.connect(app, _spare_memory)
