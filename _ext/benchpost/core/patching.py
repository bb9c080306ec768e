"""Change what the whole process shares, such as another package's class, for one build only."""

from __future__ import annotations

from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from benchpost.core import pipeline
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from contextlib import AbstractContextManager

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    Patch = Callable[[], AbstractContextManager[object]]
    """Gives a context manager that makes a change on entry, and undoes it on exit."""


class Patches:
    """The patches that one build has applied."""

    def __init__(self) -> None:
        self._patches: list[Patch] = []
        self._active = ExitStack()

    def apply(self, patch: Patch) -> None:
        """Apply a patch until the build ends."""
        self._active.enter_context(patch())
        self._patches.append(patch)

    def undo(self) -> None:
        self._active.close()

    @contextmanager
    def reapplied(self) -> Iterator[None]:
        """Apply them again, to read or write a page after the build."""
        with ExitStack() as active:
            for patch in self._patches:
                active.enter_context(patch())
            yield


@known_from(Phase.SET_UP)
def patches(env: BuildEnvironment) -> Patches:
    """The patches of the current build, or else of the last."""
    return Patches()


def patch_attribute(app: Sphinx, owner: object, name: str, wrap: Callable[[Any], object]) -> None:
    """During each build, replace a class's or module's attribute with ``wrap(original)``.

    Raises ``AttributeError`` at once if there is no such attribute.
    """
    getattr(owner, name)

    def apply(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
        patches(env).apply(partial(_replaced, owner, name, wrap))
        return []

    pipeline.APPLY_PATCHES.connect(app, apply)


@contextmanager
def _replaced(owner: object, name: str, wrap: Callable[[Any], object]) -> Iterator[None]:
    original, is_inherited = getattr(owner, name), name not in vars(owner)
    setattr(owner, name, wrap(original))
    try:
        yield
    finally:
        if is_inherited:
            delattr(owner, name)
        else:
            setattr(owner, name, original)


def register(app: Sphinx) -> None:
    build = app.build

    # Not on build-finished: Ctrl-C skips that event, and a handler that fails skips the later ones.
    @wraps(build)
    def build_and_undo(*args: Any, **kwargs: Any) -> None:
        try:
            build(*args, **kwargs)
        finally:
            patches(app.env).undo()

    app.build = build_and_undo  # type: ignore[method-assign]
