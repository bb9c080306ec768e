"""Labels, equations and objects, which MyST lets a link name in place of a path."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment


def named_by(env: BuildEnvironment, href: str) -> object:
    """A value that changes with what ``href`` names, or None. Ask once all pages are read."""
    return _objects(env).get(unquote(href).removeprefix("#").lower())


@known_from(Phase.CATALOGUE)
def _objects(env: BuildEnvironment) -> dict[str, object]:
    objects: dict[str, object] = {}
    for kinds in getattr(env, "intersphinx_inventory", {}).values():
        objects.update(dict.fromkeys(map(str.lower, kinds), "elsewhere"))
    objects.update({name.lower(): at for name, at in env.domains.math_domain.equations.items()})
    for domain in env.domains.sorted():
        for name, title, kind, docname, anchor, _ in domain.get_objects():
            if kind != "doc":
                objects[name.lower()] = (str(title), docname, anchor)
    return objects
