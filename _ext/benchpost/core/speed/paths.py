"""Work out each page's source and output path once. pathlib is slow, and many parts ask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.project import Project

from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from sphinx.application import Sphinx


def _source_paths(stock: Callable[[Project, str, bool], Path]) -> Callable[..., Path]:
    known: dict[tuple[str, bool], tuple[object, object, Path]] = {}

    def doc2path(project: Project, docname: str, absolute: bool) -> Path:
        root, file = project.srcdir, project._docname_to_path.get(docname)
        last = known.get((docname, absolute))
        if not (last and file and last[0] is root and last[1] is file):
            last = known[docname, absolute] = root, file, stock(project, docname, absolute)
        return last[2]

    return doc2path


def _output_paths(stock: Callable[[Any, str], Path]) -> Callable[..., Path]:
    known: dict[tuple[object, str, str], Path] = {}

    def get_output_path(builder: StandaloneHTMLBuilder, page_name: str, /) -> Path:
        if (key := (builder, builder.out_suffix, page_name)) not in known:
            known[key] = stock(builder, page_name)
        return known[key]

    return get_output_path


def register(app: Sphinx) -> None:
    patch(app, Project, "doc2path", _source_paths)
    patch(app, StandaloneHTMLBuilder, "get_output_path", _output_paths)
