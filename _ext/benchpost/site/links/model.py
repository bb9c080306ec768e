"""Where a link can lead."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from benchpost.util.problems import Problem


@dataclass(frozen=True)
class Page:
    """A document or a generated page. ``fragment`` is an id on it, or ""."""

    name: str
    fragment: str = ""


@dataclass(frozen=True)
class Output:
    """A file that is in the website anyway, by its path there."""

    path: str
    fragment: str = ""


@dataclass(frozen=True)
class Attachment:
    """A file to be copied into the website, by its path from the source folder."""

    path: str
    fragment: str = ""


@dataclass(frozen=True)
class External:
    url: str


@dataclass(frozen=True)
class Dead:
    """A wrong link. ``instead`` is where the reader is best sent, if anywhere."""

    problem: Problem
    instead: Page | Output | Attachment | External | None = None


Target: TypeAlias = Page | Output | Attachment | External | Dead
