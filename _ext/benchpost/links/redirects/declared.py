"""The ``redirect_from`` paths of a site, read once in each build."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from benchpost.config import site_url
from benchpost.core.pages import generated
from benchpost.links.redirects.paths import read_paths
from benchpost.links.redirects.plan import Redirect

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.problems import Problem


@dataclass
class Declared:
    redirects: list[Redirect] = field(default_factory=list)
    docnames: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


_DECLARED: WeakKeyDictionary[BuildEnvironment, Declared] = WeakKeyDictionary()


def declared(env: BuildEnvironment) -> Declared:
    if env not in _DECLARED:
        _DECLARED[env] = _read(env)
    return _DECLARED[env]


def forget(app: Sphinx, env: BuildEnvironment) -> None:
    _DECLARED.pop(env, None)


def _read(env: BuildEnvironment) -> Declared:
    # Not at the top: the blog itself stands on links.
    from benchpost.blog.pages import introduction
    from benchpost.blog.posts import layout, survey
    from benchpost.blog.survey import page_header

    result, blog = Declared(), layout(env)
    # A link-only post is no document.
    names = {*env.found_docs, *survey(env).posts}
    readme = introduction(env) if blog.index in generated(env) else None
    for docname in sorted(names - survey(env).withheld.keys()):
        if value := page_header(env, docname).fields.get("redirect_from"):
            source = Path(env.doc2path(docname))
            page = blog.index if docname == readme else docname
            paths, problems = read_paths(value, site_url(env.config))
            result.redirects += [Redirect(old, page, source, page == blog.index) for old in paths]
            result.problems += [replace(problem, path=source) for problem in problems]
    result.docnames = {each.old.path: each.docname for each in reversed(result.redirects)}
    return result
