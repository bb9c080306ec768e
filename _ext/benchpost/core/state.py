"""What is known during one build, and from which phase on."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from benchpost.core.pipeline import PHASE_STARTS, Phase
from benchpost.core.store import PageStore

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

T = TypeVar("T")


class TooEarlyError(RuntimeError):
    """Something was asked for before the phase in which it is known."""


@dataclass
class BuildState:
    phase: Phase = Phase.SET_UP
    values: dict[Callable[..., Any], Any] = field(default_factory=dict)


class _Holder(PageStore[None]):
    """Sphinx makes its domains anew for each application, and does not pickle their attributes."""

    name = "benchpost-state"

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self.state = BuildState()


def _holder(env: BuildEnvironment) -> _Holder:
    holder = env.domains[_Holder.name]
    assert isinstance(holder, _Holder)
    return holder


def known_from(
    phase: Phase,
) -> Callable[[Callable[[BuildEnvironment], T]], Callable[[BuildEnvironment], T]]:
    """Compute a function once in each build, and raise ``TooEarlyError`` before ``phase``."""

    def decorate(compute: Callable[[BuildEnvironment], T]) -> Callable[[BuildEnvironment], T]:
        @wraps(compute)
        def value(env: BuildEnvironment) -> T:
            state = _holder(env).state
            if state.phase < phase:
                message = f"{compute.__name__} is known from {phase.name}, not {state.phase.name}"
                raise TooEarlyError(message)
            if compute not in state.values:
                state.values[compute] = compute(env)
            result: T = state.values[compute]
            return result

        return value

    return decorate


def _enter(phase: Phase, app: Sphinx, *_: object) -> list[str]:
    holder = _holder(app.env)
    holder.state = BuildState(phase, {} if phase is Phase.SURVEY else holder.state.values)
    return []


def register(app: Sphinx) -> None:
    app.add_domain(_Holder)
    for phase, step in PHASE_STARTS.items():
        step.connect(app, partial(_enter, phase))
