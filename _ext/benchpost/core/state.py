"""The two places where a feature keeps state.

A ``PageStore`` holds a value for each page, and survives incremental and parallel builds.
``known_from`` caches a value for the whole site, for one build.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sphinx.domains import Domain

from benchpost.core.pipeline import PHASE_STARTS, Phase

if TYPE_CHECKING:
    from collections.abc import Callable, Set

    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

T = TypeVar("T")


class PageStore(Domain, Generic[T]):
    """One value for each page. Subclass it with a ``name``, and pass that to ``add_domain``."""

    label = "Benchpost"
    initial_data = {"pages": {}}  # noqa: RUF012  (Sphinx copies it)

    @classmethod
    def of(cls, env: BuildEnvironment) -> dict[str, T]:
        """The values, by page name."""
        pages: dict[str, T] = env.domaindata[cls.name]["pages"]
        return pages

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        theirs = otherdata["pages"]
        self.data["pages"].update({name: theirs[name] for name in docnames if name in theirs})

    def resolve_any_xref(self, *args: Any, **kwargs: Any) -> list[tuple[str, nodes.reference]]:
        return []


class TooEarlyError(RuntimeError):
    """Something was asked for before the phase in which it is known."""


@dataclass
class BuildState:
    phase: Phase = Phase.SET_UP
    values: dict[Callable[..., Any], Any] = field(default_factory=dict)


class _StateDomain(PageStore[None]):
    """Holds the state. Each application has its own domains, whose attributes are not pickled."""

    name = "benchpost-state"

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self.state = BuildState()


def _state_domain(env: BuildEnvironment) -> _StateDomain:
    domain = env.domains[_StateDomain.name]
    assert isinstance(domain, _StateDomain)
    return domain


def known_from(
    phase: Phase,
) -> Callable[[Callable[[BuildEnvironment], T]], Callable[[BuildEnvironment], T]]:
    """Compute a function once in each build, and raise ``TooEarlyError`` before ``phase``."""

    def decorate(compute: Callable[[BuildEnvironment], T]) -> Callable[[BuildEnvironment], T]:
        @wraps(compute)
        def value(env: BuildEnvironment) -> T:
            state = _state_domain(env).state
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
    domain = _state_domain(app.env)
    domain.state = BuildState(phase, {} if phase is Phase.SURVEY else domain.state.values)
    return []


def register(app: Sphinx) -> None:
    app.add_domain(_StateDomain)
    for phase, step in PHASE_STARTS.items():
        step.connect(app, partial(_enter, phase))
