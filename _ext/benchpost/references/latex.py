"""Read the LaTeX in a BibTeX field: accents, escapes, markup and formulas.

pybtex's styles work on text, and know only accents and braces. So a field becomes plain text with
its braces, in which one private-use character stands for each thing that text cannot hold. Once the
entry is formatted, ``Placeholders.expand`` puts nodes in their places.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from docutils import nodes
from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

_Markup = type[nodes.TextElement] | None

# Commands that take an argument, and switches that last to the end of their group.
_COMMANDS: dict[str, _Markup] = {
    **dict.fromkeys(("emph", "textit", "textsl", "mkbibemph", "mkbibitalic"), nodes.emphasis),
    **dict.fromkeys(("textbf", "mkbibbold"), nodes.strong),
    **dict.fromkeys(("textsc", "textrm", "textsf", "textup", "textnormal", "text"), None),
    **dict.fromkeys(("mbox", "NoCaseChange", "autocap"), None),
    "texttt": nodes.literal,
    "textsuperscript": nodes.superscript,
    "textsubscript": nodes.subscript,
}
_SWITCHES: dict[str, _Markup] = {
    **dict.fromkeys(("em", "it", "sl", "itshape"), nodes.emphasis),
    **dict.fromkeys(("bf", "bfseries"), nodes.strong),
    **dict.fromkeys(("tt", "ttfamily"), nodes.literal),
    **dict.fromkeys(("rm", "sf", "sc", "scshape", "upshape"), None),
}
_QUOTES = ("enquote", "mkbibquote")
# What pylatexenc lacks.
_SYMBOLS = {
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    **dict.fromkeys(("protect", "relax", "xspace", "noopsort", "/", "-", "@"), ""),
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciicircum": "^",
    "slash": "/",
    "hyphen": "-",
}
_ARGUMENTS = dict.fromkeys((*_COMMANDS, *_QUOTES, "noopsort"), "{") | {"href": "{{"}

_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category(
    "bibtex", macros=[MacroSpec(*pair) for pair in _ARGUMENTS.items()], prepend=True
)
_TO_TEXT = latex2text.LatexNodes2Text()

_LONGEST_SYMBOL = 2  # A letter and its accent.
_FIRST_PLACEHOLDER = 0xF0000
_PLACEHOLDER = re.compile("([\\U000f0000-\\U0010ffff])")
_SPECIAL_TO_PYBTEX = re.compile(r"[\\{}%~$#&_^]|[\U000f0000-\U0010ffff]")
_UNESCAPED = r"(?<!\\)"


def verbatim(field: str) -> str:
    """An address or identifier, without the escapes that reference managers add to it."""
    return re.sub(r"\\([_%&#$~])|\\url\b|[{}]", r"\1", field).strip()


class Placeholders:
    """The nodes that stand behind the private-use characters in one page's entries."""

    def __init__(self) -> None:
        self._nodes: dict[str, nodes.Node] = {}

    def read(self, latex: str) -> str:
        """A field as text that pybtex reads unchanged."""
        # People write "50%", "R&D" and "$5" in these files, and mean just that.
        is_dollar_text = len(re.findall(rf"{_UNESCAPED}\$", latex)) % 2
        latex = re.sub(rf"{_UNESCAPED}(?=[%&{'$' * is_dollar_text}])", r"\\", latex)
        return self._read_all(latexwalker.LatexWalker(latex, _GRAMMAR).get_latex_nodes()[0])

    def expand(self, root: nodes.Element) -> list[str]:
        """Put the nodes in their places, and return the unknown commands among them."""
        for text in list(root.findall(nodes.Text)):
            if _PLACEHOLDER.search(text):
                place = next(n for n, child in enumerate(text.parent.children) if child is text)
                text.parent[place : place + 1] = list(self._to_nodes(text))
        return [node["unknown"] for node in root.findall(nodes.inline) if "unknown" in node]

    def _to_nodes(self, text: str) -> Iterator[nodes.Node]:
        for part in filter(None, _PLACEHOLDER.split(text)):
            yield self._nodes[part].deepcopy() if part in self._nodes else nodes.Text(part)

    def _hold(self, node: nodes.Node) -> str:
        character = chr(_FIRST_PLACEHOLDER + len(self._nodes))
        self._nodes[character] = node
        return character

    def _text(self, text: str) -> str:
        return _SPECIAL_TO_PYBTEX.sub(lambda match: self._hold(nodes.Text(match[0])), text)

    def _marked_up(self, markup: _Markup, text: str, **attributes: str) -> str:
        if not markup:
            return f"{{{text}}}"
        children = self._to_nodes(re.sub("[{}]", "", text))
        return self._hold(markup("", "", *children, **attributes))

    def _read_all(self, parts: list[Any]) -> str:
        text = ""
        for place, part in enumerate(parts):
            if (name := getattr(part, "macroname", "")) in _SWITCHES:
                return text + self._marked_up(_SWITCHES[name], self._read_all(parts[place + 1 :]))
            text += self._read_part(part)
        return text

    def _read_part(self, part: Any) -> str:
        match part:
            case latexwalker.LatexGroupNode():
                return f"{{{self._read_all(part.nodelist)}}}"
            case latexwalker.LatexMathNode():
                return self._formula(part.nodelist)
            case latexwalker.LatexMacroNode():
                return self._read_command(part)
            case latexwalker.LatexEnvironmentNode():
                return self._unknown(part, f"\\begin{{{part.environmentname}}}")
        return self._text(_TO_TEXT.nodelist_to_text([part]))

    def _formula(self, parts: list[Any]) -> str:
        tex = "".join(part.latex_verbatim() for part in parts)
        return self._hold(nodes.math(tex, tex))

    def _read_command(self, command: Any) -> str:
        name = command.macroname
        given = filter(None, command.nodeargd.argnlist if command.nodeargd else ())
        arguments = [getattr(argument, "nodelist", [argument]) for argument in given]
        match name, arguments:
            case _, [content] if name in _COMMANDS:
                return self._marked_up(_COMMANDS[name], self._read_all(content))
            case _, [content] if name in _QUOTES:
                return f"“{{{self._read_all(content)}}}”"
            case "ensuremath", [content]:
                return self._formula(content)
            case "url" | "href", [address, *label] if address:
                return self._link(address, *label)
            case "~" | "^", [[]]:  # An accent on nothing is how one writes the character.
                return self._text(name)
            case _ if name in _SYMBOLS:
                return self._text(_SYMBOLS[name])
        symbol = _symbol_of(command)
        return self._text(symbol) if symbol else self._unknown(command, f"\\{name}")

    def _link(self, address: list[Any], label: list[Any] | None = None) -> str:
        url = verbatim("".join(part.latex_verbatim() for part in address))
        text = self._read_all(label) if label else self._text(url)
        return self._marked_up(nodes.reference if is_web_address(url) else None, text, refuri=url)

    def _unknown(self, part: Any, name: str) -> str:
        return self._hold(nodes.inline("", part.latex_verbatim(), unknown=name))


def _symbol_of(command: Any) -> str:
    """The letter or sign that a command stands for, or "". Longer text would be made up."""
    name = command.macroname
    if name in ("url", "href") or not _TO_TEXT.latex_context.get_macro_spec(name):
        return ""
    text: str = _TO_TEXT.node_to_text(command) if command.nodeargd else ""
    return text if len(text) <= _LONGEST_SYMBOL else ""
