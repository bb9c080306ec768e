"""Run Typst, recover from its errors, and report them at lines of the site's sources."""

from __future__ import annotations

import os
import re
import shutil
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.pdf import fonts
from benchpost.pdf.source import Place, Source
from benchpost.pdf.syntax import array, ascii_string, string
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

LIBRARY = Path(__file__).parent / "typst"
MAIN = "main.typ"

_DIAGNOSTIC = re.compile(r"^(?:error|warning): ", re.MULTILINE)
_SPAN = re.compile(r"^ *┌─ (.+):(\d+):\d+$", re.MULTILINE)
_CHARACTERS_NAMED = 5


@dataclass(frozen=True)
class Options:
    """The PDF's settings, once checked."""

    paper: str
    template: Path | None
    font_folders: tuple[Path, ...]


@dataclass(frozen=True)
class _Diagnostic:
    message: str
    spans: list[tuple[Path, int]]
    """Innermost first."""


@dataclass(frozen=True)
class _Result:
    pdf: bytes | None
    diagnostics: list[_Diagnostic]
    """Errors if there is no PDF, else warnings."""


class Typesetter:
    """Compiles ``sources``, by file name, in a scratch ``folder`` that holds their pictures."""

    def __init__(self, folder: Path, sources: Mapping[str, Source], options: Options) -> None:
        self.folder = folder.resolve()
        self.sources = sources
        self.options = options
        self.problems: list[Problem] = []

    def run(self) -> bytes:
        """The PDF. Raises ``InputError`` if Typst fails on something that has no fallback."""
        import typst

        template = self.options.template
        characters = set[str]().union(*(source.text for source in self.sources.values()))
        chosen = fonts.choose(characters, self.options.font_folders, use_system=bool(template))
        self.problems += self._missing_glyphs(chosen.missing)
        self._compile = partial(
            typst.compile_with_warnings, root=self._write_library(chosen), font_paths=chosen.fonts
        )
        while (outcome := self._attempt()).pdf is None:
            self._recover(outcome.diagnostics)
        for warning in outcome.diagnostics:
            message = f"Typst warns: {warning.message}"
            remedy = "look at this place in the PDF, and change it if it is wrong"
            self.problems.append(self._place(warning).problem(Kind.PDF, message, remedy))
        return outcome.pdf

    def _attempt(self, plain: Sequence[Source] = ()) -> _Result:
        """Compile once, with the ``plain`` pages as unformatted text."""
        import typst

        for name, source in self.sources.items():
            text = source.plain_text if source in plain else source.text
            (self.folder / name).write_text(text, "utf-8")
        try:
            pdf, warnings = self._compile(self.folder / MAIN)
        except typst.TypstError as error:
            return _Result(None, self._parse(error.diagnostic or f"error: {error}"))
        return _Result(pdf, self._parse("\n".join(warning.diagnostic for warning in warnings)))

    def _write_library(self, chosen: fonts.FontSet) -> Path:
        """Write what every page imports, and return the folder that Typst may read in."""
        for path in LIBRARY.glob("*.typ"):
            shutil.copyfile(path, self.folder / path.name)
        root, replacement = self.folder, "#let replacement = none"
        if template := self.options.template:
            root = Path(os.path.commonpath([self.folder, template.parent]))
            name = ascii_string(f"/{template.relative_to(root).as_posix()}")
            replacement = f"#import {name} as replacement"
        settings = f"#let fallback-fonts = {array(map(string, chosen.fallbacks))}\n{replacement}\n"
        (self.folder / "settings.typ").write_text(settings, "utf-8")
        return root

    def _missing_glyphs(self, missing: frozenset[str]) -> Iterator[Problem]:
        """One problem for each page and font to install."""
        for source in self.sources.values() if missing else ():
            by_remedy = defaultdict(list)
            for character in sorted(missing.intersection(source.text), key=source.text.index):
                by_remedy[fonts.remedy(character)].append(character)
            for remedy, characters in by_remedy.items():
                named = ", ".join(map(fonts.describe, characters[:_CHARACTERS_NAMED]))
                others = len(characters) - _CHARACTERS_NAMED
                message = f"no font has {named}" + (f" and {others} more" if others > 0 else "")
                yield source.place_of(source.line_of(characters[0])).problem(
                    Kind.GLYPH, message, remedy
                )

    def _parse(self, text: str) -> list[_Diagnostic]:
        return [
            _Diagnostic(
                part.partition("\n")[0].replace(f"{self.folder}{os.sep}", ""),
                [(Path(path).resolve(), int(line)) for path, line in _SPAN.findall(part)],
            )
            for part in _DIAGNOSTIC.split(text)[1:]
        ]

    def _origin(self, diagnostic: _Diagnostic) -> tuple[Source, int] | Place | None:
        """The line of a page, or else the place in the user's template, that is at fault."""
        for path, line in diagnostic.spans:
            if path.parent != self.folder:
                return Place(path, line)
            if path.name in self.sources:
                return self.sources[path.name], line
            for source in self.sources.values():  # A fault inside a picture's own file.
                if shown_at := source.line_of(f"image({string(path.name)}"):
                    return source, shown_at
        return None

    def _place(self, diagnostic: _Diagnostic) -> Place:
        origin = self._origin(diagnostic)
        if isinstance(origin, tuple):
            return origin[0].place_of(origin[1])
        template = self.options.template
        return origin or (Place(template, 1) if template else self.sources[MAIN].start)

    def _recover(self, errors: list[_Diagnostic]) -> None:
        """Print something plainer for what Typst refuses, or raise ``InputError``."""
        recovered = len(self.problems)
        for error in errors:
            origin = self._origin(error)
            if isinstance(origin, tuple) and (fallback := origin[0].fall_back(origin[1])):
                message = f"Typst cannot print {fallback.subject} ({error.message})"
                place = origin[0].place_of(origin[1])
                self.problems.append(place.problem(fallback.kind, message, fallback.remedy))
        if len(self.problems) > recovered:
            return
        message = f"Typst fails: {errors[0].message}"
        place = self._place(errors[0])
        if (faulty_page := self._faulty_page(errors[0])) is None:
            raise self._failure(errors[0], message)
        place = place if self._origin(errors[0]) else faulty_page.start
        remedy = "the page is printed as plain text until it is simplified"
        self.problems.append(place.problem(Kind.PDF, message, remedy))
        faulty_page.text = faulty_page.plain_text

    def _failure(self, error: _Diagnostic, message: str) -> InputError:
        """The final error. Earlier warnings of it are withdrawn, as plain text did not help."""
        self.problems = [problem for problem in self.problems if problem.message != message]
        place, remedy = self._place(error), "no PDF was written"
        if self.options.template and isinstance(self._origin(error), tuple):
            place = Place(self.options.template, 1)
            remedy = f"give book, chapter and paper the parameters (info, body); {remedy}"
        return InputError(place.problem(Kind.PDF, message, remedy))

    def _faulty_page(self, error: _Diagnostic) -> Source | None:
        """The page that causes an error. Layout errors name none, so those are bisected."""
        pages = [one for one in self.sources.values() if one.plain_text not in ("", one.text)]
        if origin := self._origin(error):
            return origin[0] if isinstance(origin, tuple) and origin[0] in pages else None
        if self._attempt(pages).pdf is None:
            return None
        ends = range(1, len(pages))
        return pages[bisect_left(ends, True, key=lambda n: self._attempt(pages[n:]).pdf is None)]
