"""The values that pass between the preview's processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Folders:
    """Where a preview works. It shares nothing with ``build``, so no draft can be published."""

    source: Path

    @property
    def root(self) -> Path:
        return self.source / "_build" / "preview"

    @property
    def output(self) -> Path:
        return self.root / "html"

    @property
    def doctrees(self) -> Path:
        return self.root / "doctrees"

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"


@dataclass(frozen=True)
class Notice:
    """A warning or error to show in the browser and the terminal."""

    text: str
    file: str = ""
    """Relative to the source folder, if it is inside that."""
    line: int | None = None

    @property
    def place(self) -> str:
        """``file:line``, or as much of that as is known."""
        return f"{self.file}:{self.line}" if self.file and self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.text}" if self.place else self.text


@dataclass(frozen=True)
class SourcePage:
    """A page's source file, with enough to recognise it under another name."""

    source: str
    title: str
    digest: str
    lines: frozenset[int] = frozenset()
    """A checksum of each line of its text, without the front matter and the headings."""


@dataclass(frozen=True)
class Outcome:
    """The result of a build."""

    notices: tuple[Notice, ...] = ()
    has_failed: bool = False
    inputs: frozenset[Path] = frozenset()
    """The real paths of the files and folders that it is known to have read."""
    code: frozenset[Path] = frozenset()
    """The real paths of the site's own Python files."""
    pages: dict[str, SourcePage] = field(default_factory=dict)
    """The pages that have a source, by their paths in the output folder."""
    withheld: dict[str, str] = field(default_factory=dict)
    """Why a source has no page, by the path that the page would have."""
