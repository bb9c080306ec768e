"""Per-page state that survives incremental and parallel builds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sphinx.domains import Domain

if TYPE_CHECKING:
    from collections.abc import Set

    from docutils import nodes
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
