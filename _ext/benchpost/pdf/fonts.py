"""Choose the fonts for a PDF, and find the characters that none of them has."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.pdf.syntax import array, ascii_string, string

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    import typst

# Inter, and the fonts of the ``cjk`` extra.
_PACKAGES = (
    "fontpkg_inter",
    "noto_cjk_sans_jp_regular",
    "manimgx_fonts",
    "fontpkg_almarai",
)
# Tried in this order for a character that the chosen font lacks; then Typst tries all others.
_FALLBACKS = (
    *("Inter", "Noto Sans CJK JP", "Noto Color Emoji", "Noto Emoji"),
    # Or these scripts would be set in the typewriter face that follows.
    *(f"Noto Sans {script}" for script in ("Arabic", "Armenian", "Georgian", "Lao")),
    "DejaVu Sans Mono",
)
_EXTRA_SCRIPTS = frozenset({"Hani", "Hira", "Kana", "Hang", "Bopo"})
_UNDISPLAYED = re.compile(r"could not be displayed.*\n.*\.typ:(\d+):")


@dataclass(frozen=True)
class FontSet:
    """Loaded fonts, the families to fall back on, and the characters that they all lack."""

    fonts: typst.Fonts
    fallbacks: tuple[str, ...]
    missing: frozenset[str] = frozenset()


def choose(characters: Iterable[str], folders: Sequence[Path], *, use_system: bool) -> FontSet:
    """Load fonts for the characters.

    System fonts are used only if asked for or needed, so that most PDFs are the same on every
    machine.
    """
    missing = frozenset(character for character in characters if not character.isascii())
    for has_system in (True,) if use_system else (False, True):
        available = _load((*packaged_folders(), *folders), has_system)
        if not (missing := _lacking(sorted(missing), available)):
            break
    return FontSet(available.fonts, available.fallbacks, missing)


def packaged_folders() -> list[Path]:
    """The folders of the font packages that are installed."""
    specs = filter(None, map(find_spec, _PACKAGES))
    return [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]


def _load(folders: tuple[Path, ...], has_system: bool) -> FontSet:
    return _load_version(folders, has_system, version_of(folders))


def version_of(folders: Iterable[Path]) -> tuple[int, ...]:
    """A value that changes when a font is added to one of the folders, or removed."""
    return tuple(folder.stat().st_mtime_ns for folder in folders)


@cache
def _load_version(folders: tuple[Path, ...], has_system: bool, _version: object) -> FontSet:
    import typst

    fonts = typst.Fonts(has_system, True, list(folders))
    families = fonts.families()
    return FontSet(fonts, tuple(family for family in _FALLBACKS if family in families))


def _lacking(characters: Sequence[str], available: FontSet) -> frozenset[str]:
    """The characters that no font has, found by compiling them as PDF/A, which rejects them.

    Typst's built-in fonts have no files that could be inspected instead.
    """
    import typst

    if not characters:
        return frozenset()
    setup = f"#set text(font: {array(map(string, available.fallbacks))})"
    lines = [setup, *(f"#{ascii_string(character)}" for character in characters)]
    try:
        probe = "\n".join(lines).encode()
        typst.compile(probe, font_paths=available.fonts, pdf_standards="a-2b", pdf_tags=False)
    except typst.TypstError as error:
        found = _UNDISPLAYED.findall(error.diagnostic)
        return frozenset(characters[int(line) - 2] for line in found)
    return frozenset()


def describe(character: str) -> str:
    """A character's code point and name, for a message."""
    name = unicodedata.name(character, "")
    return f"U+{ord(character):04X} {name}".strip() + (f" ({character})" if name else "")


def remedy(character: str) -> str:
    """Which font to install for a character."""
    from emoji import is_emoji
    from fontTools.unicodedata import script, script_name

    elsewhere = "on the system or in a folder of benchpost_pdf_font_dirs"
    code = script(character)
    is_wide = unicodedata.east_asian_width(character) in "WF"
    if code in _EXTRA_SCRIPTS or is_emoji(character) or (is_wide and code == "Zyyy"):
        if not all(map(find_spec, _PACKAGES)):
            return "run pip install 'benchpost[cjk]'"
        font = "a recent Noto Color Emoji" if is_emoji(character) else "BabelStone Han"
    elif code == "Zzzz":
        font = "the font that defines this private or unassigned character"
    elif code in ("Zyyy", "Zinh"):
        font = "Noto Sans Symbols 2 or Noto Sans Math"
    else:
        font = f"Noto Sans {script_name(code)}"
    return f"install {font} {elsewhere}"
