"""A formula as one line of text, for the places that cannot hold MathML."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring

_RAISED = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT′*",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ′*",
        strict=True,
    )
) | {"⊤": "ᵀ", "∗": "*", "∘": "°", "″": "″", "†": "†"}
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "¯": "\u0304"} | {
    "‾": "\u0304",
    "˙": "\u0307",
    "¨": "\u0308",
    "→": "\u20d7",
}
_SPACED = frozenset("=≠≈∼≡<>≤≥≪≫→←⇒⇔∈⊂⊆∝")
_UNSEEN = re.compile("[\u2061-\u2064\ufe00-\ufe0f]")
_SMALL = "".join([*_RAISED.values(), *_LOWERED.values()])
_ONE_TERM = re.compile(rf"(?:[\d.]*|√?\w|\([^()]*\))[{_SMALL}\u0300-\u036f]*")


def as_text(mathml: str) -> str:
    """MathML in the way that one would type it, such as ``√dₖ`` or ``(a+b)/2``."""
    return " ".join(_UNSEEN.sub("", _text(fromstring(mathml))).split())


def _text(element: Element) -> str:
    parts = [_text(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness", "").startswith("0"):
            return f"{above}, {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, degree]:
            return f"{_script(degree, _RAISED, '')}√{_grouped(base)}"
        case (("msub" | "munder" | "msup" | "mover" | "msubsup" | "munderover"), _):
            return _with_scripts(element.tag, parts)
        case (("mtable" | "mtr"), _):
            return ("; " if element.tag == "mtable" else " ").join(parts)
        case (("mspace" | "mphantom"), _):
            return " "
    return _row(element, parts) or _token(element)


def _row(element: Element, parts: list[str]) -> str:
    """Keep a function from its argument, and a fraction from the factor after it."""
    for place, (child, following) in enumerate(pairwise(element)):
        if child.tag == "mfrac" and following.tag != "mo":
            parts[place] = f"({parts[place]})"
        elif child.text == "\u2061" and not parts[place + 1].startswith("("):
            parts[place] = " "
    return "".join(parts)


def _token(element: Element) -> str:
    # Few fonts have the bold and script alphabets that lie beyond the first plane.
    letters = (
        unicodedata.normalize("NFKC", c) if ord(c) > 0xFFFF else c for c in element.text or ""
    )
    text = "".join(letters)
    is_function = element.tag == "mo" and text.isalpha()
    return f" {text} " if text in _SPACED or is_function else text + " " * (text == ",")


def _with_scripts(tag: str, parts: list[str]) -> str:
    base, *scripts = (part.strip() for part in parts)
    last = scripts[-1]
    if tag == "mover" and len(last) == 1 and (last in _ACCENTS or unicodedata.combining(last)):
        return base + _ACCENTS.get(last, last)
    below = "" if tag in ("msup", "mover") else _script(scripts[0], _LOWERED, "_")
    above = "" if tag in ("msub", "munder") else _script(last, _RAISED, "^")
    return base + below + above + " " * (len(base) > 1 and base.isalpha())


def _script(text: str, small: dict[str, str], mark: str) -> str:
    letters = text.replace(" ", "")
    if all(letter in small for letter in letters):
        return "".join(map(small.__getitem__, letters))
    return mark + (text if text.isalnum() else _grouped(text))


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
