"""Rewrite the TeX that MathJax and GitHub accept as the TeX that math-core accepts."""

from __future__ import annotations

import re

from benchpost.graphics.maths.tex import NEW_ROW, Stream, cut, expand, from_mathjax, join, split

# Commands that only adjust size or spacing have no effect.
_SIZES = "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge"
_PLAIN_TABLES = ("cases", "matrix", "pmatrix")
_SUBSTITUTES = from_mathjax(
    {
        **dict.fromkeys((*_SIZES.split(), "hfill", "boldmath", "allowbreak", "nobreak"), ""),
        **dict.fromkeys(("centering", "protect", "relax"), ""),
        **dict.fromkeys(("class", "cssId", "style"), ("{#2}", 2)),
        **dict.fromkeys(("cr", "newline"), NEW_ROW),
        **dict.fromkeys(("dotsb", "dotsi", "dotsm"), r"\cdots"),
        **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
        **dict.fromkeys(("nicefrac", "sfrac"), ("{}^{#1}/_{#2}", 2)),
        **{name: (rf"\begin{{{name}}}#1\end{{{name}}}", 1) for name in _PLAIN_TABLES},
        **dict.fromkeys(("require", "vspace"), ("", 1)),
        **dict.fromkeys(("mathclap", "mathllap", "mathrlap", "llap", "rlap"), ("{#1}", 1)),
        **dict.fromkeys(("ensuremath", "mathnormal"), ("{#1}", 1)),
        **dict.fromkeys(("mathbbm", "mathds"), r"\mathbb"),
        **dict.fromkeys(("mbox", "hbox", "textup", "textnormal", "textmd"), r"\text"),
        "*": "*",  # On GitHub, a bare star would start emphasis.
        "AA": r"\text{Å}",
        "LaTeX": r"\text{LaTeX}",
        "TeX": r"\text{TeX}",
        "abs": (r"\left\lvert#1\right\rvert", 1),
        "bbox": (r"\boxed{#2}", 2, ""),
        "cancelto": (r"{\cancel{#2}}^{#1}", 2),
        "colorbox": (r"\boxed{\text{#2}}", 2),
        "displaylines": (r"\begin{gathered}#1\end{gathered}", 1),
        "eqalign": (r"\begin{aligned}#1\end{aligned}", 1),
        "fcolorbox": (r"\boxed{\text{#3}}", 3),
        "norm": (r"\left\lVert#1\right\rVert", 1),
        "pmb": r"\boldsymbol",
        "smash": ("{#2}", 2, ""),
        "textsl": r"\textit",
        "substack": (r"\begin{subarray}{c}#1\end{subarray}", 1),
    }
)
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "alignat", "aligned", "alignedat", "flalign", "split"), "aligned"),
    **dict.fromkeys(("gather", "gathered", "multline", "multlined"), "gathered"),
    **dict.fromkeys(("equation", "displaymath"), "gathered"),
    "eqnarray": "darray",
    "smallmatrix": "subarray",
}
_COLUMNS = {"eqnarray": "{rcl}", "smallmatrix": "{" + "c" * 20 + "}"}
_TEXT_COMMAND = re.compile(r"\\(?:text(?:bf|it|rm|sc|sf|tt)?|emph)")
_IN_TEXT = {"_": r"\_", "#": r"\#", "&": r"\&", "^": "ˆ", r"\(": "$", r"\)": "$"}
_ROW_SPACING = re.compile(r"(\\\\) ?\[ *-?[\d.]+ *(?:pt|em|ex|mm|cm|in|mu|px) *\]")
_DELIMITED = re.compile(r"\\\[(.+)\\\]|\\\((.+)\\\)|\$\$([^$]+)\$\$|\$([^$]+)\$", re.DOTALL)
_ANGLES = {"<": r"\langle", ">": r"\rangle", r"\lt": r"\langle", r"\gt": r"\rangle"}
_DELIMITER_COMMAND = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")


def read(tex: str) -> list[str]:
    """Tokens, without the escapes that protect a formula from GitHub's Markdown."""
    if wrapped := _DELIMITED.fullmatch(tex.strip()):  # As Sphinx's :nowrap: and notebooks have it.
        tex = next(filter(None, wrapped.groups()))
    if tex.count(r"\\{") == tex.count(r"\\}"):
        tex = re.sub(r"(?<!\\)\\(\\[{}])", r"\1", tex)
    tex = _ROW_SPACING.sub(r"\1 ", tex)  # math-core would print it.
    return split(re.sub(r"(?<!\\)\\_\{", "_{", tex))


def for_math_core(tokens: list[str]) -> list[str]:
    """Replace the commands and environments that math-core lacks with equivalents."""
    stream = Stream(expand(tokens, dict(_SUBSTITUTES)))
    result: list[str] = []
    for token in stream:
        if token.startswith(("\\begin{", "\\end{")):
            if token.startswith("\\end{"):
                _drop_empty_row(result)
            result += _environment(token, stream)
        elif _TEXT_COMMAND.fullmatch(token):
            result += _text(token, stream.argument(token))
        elif token == r"\hspace":
            stream.skip("*")
            result.append(token)
        elif token == r"\color":
            result += [token, *_colour(token, stream)]
        elif token == r"\textcolor":  # math-core's own takes only names.
            colour = [r"\color", *_colour(token, stream)]
            result += ["{", *colour, *for_math_core(stream.operand(token)), "}"]
        elif _DELIMITER_COMMAND.fullmatch(token):
            result += [token, *(_ANGLES.get(part, part) for part in stream.argument(token))]
        else:
            result.append(token)
    return result


def _drop_empty_row(tokens: list[str]) -> None:
    while tokens and (tokens[-1].isspace() or tokens[-1] == NEW_ROW):
        tokens.pop()


def _environment(token: str, stream: Stream) -> list[str]:
    command, _, name = token.rstrip("*}").partition("{")
    result = [f"{command}{{{_ENVIRONMENTS[name]}}}" if name in _ENVIRONMENTS else token]
    if command == r"\end":
        return result
    if name in ("aligned", "alignedat", "gathered", "array"):
        option = stream.option(token)
        if option is not None and option not in (["t"], ["b"], ["c"]):
            stream.push(["[", *option, "]"])
    if name in ("alignat", "alignedat"):
        stream.argument(token)
    if name == "array":
        columns = re.sub(r"@\{[^{}]*\}", "", join(stream.argument(token)))
        return [*result, *split(f"{{{columns}}}")]
    return [*result, *_COLUMNS.get(name, "")]


def _text(command: str, tokens: list[str]) -> list[str]:
    """A text command, split around any maths inside it."""
    parts = cut([_IN_TEXT[t] if t in (r"\(", r"\)") else t for t in tokens], "$")
    result = []
    for index, part in enumerate(parts):
        if index % 2:
            result += ["{", *for_math_core(part), "}"]
        elif part or len(parts) == 1:
            result += [command, "{", *(_IN_TEXT.get(token, token) for token in part), "}"]
    return result if len(parts) == 1 else ["{", *result, "}"]


def _colour(command: str, stream: Stream) -> list[str]:
    from PIL.ImageColor import colormap, getrgb

    model = stream.option(command)
    name = join(stream.argument(command)).strip()
    if name in colormap:  # MathJax takes the names of CSS.
        name = "#{:02x}{:02x}{:02x}".format(*getrgb(name))
    if re.fullmatch(r"#(?:[0-9A-Fa-f]{3}){1,2}", name):
        model = list("HTML")
        name = "".join(digit * (2 if len(name) == 4 else 1) for digit in name[1:])
    return [*(["[", *model, "]"] if model else []), "{", *name, "}"]
