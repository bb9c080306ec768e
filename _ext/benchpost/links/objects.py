"""Labels, equations and objects, which MyST lets a link name in place of a path."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_THINGS: WeakKeyDictionary[BuildEnvironment, dict[str, object]] = WeakKeyDictionary()


def named_by(env: BuildEnvironment, href: str) -> object:
    """A value that changes with what ``href`` names, or None. Ask once all pages are read."""
    if env not in _THINGS:
        _THINGS[env] = _things(env)
    return _THINGS[env].get(unquote(href).removeprefix("#").lower())


def forget(app: Sphinx, env: BuildEnvironment) -> None:
    _THINGS.pop(env, None)


def _things(env: BuildEnvironment) -> dict[str, object]:
    things: dict[str, object] = {}
    for kinds in getattr(env, "intersphinx_inventory", {}).values():
        things.update(dict.fromkeys(map(str.lower, kinds), "elsewhere"))
    things.update({name.lower(): at for name, at in env.domains.math_domain.equations.items()})
    for domain in env.domains.sorted():
        for name, title, kind, docname, anchor, _ in domain.get_objects():
            if kind != "doc":
                things[name.lower()] = (str(title), docname, anchor)
    return things
