"""``redirect_from``: keep a page's old addresses working."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote
from weakref import WeakKeyDictionary

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.osutil import relative_uri

from benchpost.config import site_url
from benchpost.core import METADATA, ledger
from benchpost.core.pages import front_matter, generated
from benchpost.core.reporting import report
from benchpost.links.redirects.page import redirect_page
from benchpost.links.redirects.paths import read_paths
from benchpost.links.redirects.plan import Redirect, assign_files

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.problems import Problem


@dataclass
class _Declared:
    redirects: list[Redirect] = field(default_factory=list)
    docnames: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


_DECLARED: WeakKeyDictionary[BuildEnvironment, _Declared] = WeakKeyDictionary()


def old_urls(env: BuildEnvironment) -> Mapping[str, str]:
    """Each ``redirect_from`` path, such as ``/2020/09/08/name.html``, with its page's name."""
    return _declared(env).docnames


def _declared(env: BuildEnvironment) -> _Declared:
    if env not in _DECLARED:
        declared = _DECLARED[env] = _Declared()
        for docname in sorted(env.found_docs):
            if value := front_matter(env, docname).fields.get("redirect_from"):
                source = Path(env.doc2path(docname))
                paths, problems = read_paths(value, site_url(env.config))
                declared.redirects += [Redirect(old, docname, source) for old in paths]
                declared.problems += [replace(problem, path=source) for problem in problems]
        declared.docnames = {each.old.path: each.docname for each in reversed(declared.redirects)}
    return _DECLARED[env]


def _forget(app: Sphinx, env: BuildEnvironment, *_: object) -> None:
    _DECLARED.pop(env, None)


def _site_files(app: Sphinx) -> Iterator[tuple[str, str]]:
    builder = app.builder
    assert isinstance(builder, StandaloneHTMLBuilder)
    for name in [*app.env.found_docs, *generated(app.env), "search", "genindex"]:
        yield builder.get_output_path(name).relative_to(app.outdir).as_posix(), name


def _write(app: Sphinx, error: Exception | None) -> None:
    declared = _declared(app.env)
    if error or app.builder.name not in ("html", "dirhtml"):
        return
    files, clashes = assign_files(declared.redirects, dict(_site_files(app)))
    for problem in [*declared.problems, *clashes]:
        report(app.env, problem)
    for file, redirect in files.items():
        target = app.builder.get_target_uri(redirect.docname)
        url = relative_uri(quote(file), target) or "./"
        canonical = site_url(app.config) + target if site_url(app.config) else url
        title = app.env.titles[redirect.docname].astext()
        ledger.write_output(app, file, redirect_page(title, url, canonical))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.connect("env-before-read-docs", _forget)
    app.connect("build-finished", _write)
    return METADATA
