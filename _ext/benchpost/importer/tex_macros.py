"""Bring over the TeX macros that the old site gave to MathJax or KaTeX."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from benchpost.importer import javascript

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import Profile, Site

_SCRIPT = re.compile(r".*(?<!\.min)\.(?:[cm]?js|ts|html|liquid)")
# Built sites, and the typesetters' own code.
_PASSED_OVER = re.compile(r"\..*|node_modules|public|_?site|_?build|venv|(?i:mathjax|katex).*")
_SETS_UP_MATHS = re.compile(r"MathJax(?:\s*=|\.Hub\.Config)|renderMathInElement|ToMath|(?i:katex)")
_MACROS = re.compile(r"""\b[Mm]acros\b["']?\s*(?::\s*|:?=\s*|(?=\(\s*dict))""")
_GO_DICT = re.compile(r'\(\s*dict((?:\s+(?:"(?:[^"\\\n]|\\.)*+"|`[^`]*+`))*)\s*\)')
_TEX_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|DeclareMathOperator|g?def)\b")
_REMEDY = "add them to mathjax3_config in conf.py"


def import_macros(site: Site, profile: Profile) -> None:
    """Add to the new settings the profile's macros, and those in scripts and templates."""
    written: Data = {}
    for source in _scripts(site, profile):
        text = site.read_text(source) or ""
        if _SETS_UP_MATHS.search(text):
            written |= _macros_in_script(site, source, text)
    macros = {}
    for name, definition in (written | profile.macros).items():
        if (found := _for_mathjax(definition)) is not None:
            macros[name.lstrip("\\")] = found
    if macros:
        profile.conf.setdefault("mathjax3_config", {"tex": {"macros": macros}})


def _scripts(site: Site, profile: Profile) -> list[str]:
    """Those near the settings file, with a theme's first so that the site's own override them."""
    top = site.root / re.sub(r"(?:config/_default/)?[^/]*$", "", profile.path, count=1)
    pages = {page.source for page in site.pages}
    pages |= {source for source in site.assets if source.endswith(".html")}
    found = []
    for parent, folders, names in os.walk(top) if profile.path else ():
        folders[:] = (name for name in folders if not _PASSED_OVER.fullmatch(name))
        paths = (site.root.joinpath(parent, name) for name in names if _SCRIPT.fullmatch(name))
        found += [path.relative_to(site.root).as_posix() for path in paths]
    return sorted({*found} - pages, key=lambda source: ("themes/" not in source, source))


def _macros_in_script(site: Site, source: str, text: str) -> Data:
    def report(offset: int, fault: str) -> None:
        site.note(source, "setting", f"{fault}; {_REMEDY}", text.count("\n", 0, offset) + 1)

    found: Data = {}
    for key in list(_MACROS.finditer(text))[:20]:
        value = _value(text, key.end())
        if not isinstance(value, dict):
            if not re.match(r"\$?macros\b", text[key.end() : key.end() + 7]):
                report(key.start(), "these macros are known only by running the code")
            continue
        found |= value
        if lost := [name for name, one in value.items() if _for_mathjax(one) is None]:
            report(key.start(), f"these macros are code, not text: {', '.join(lost)}")
    if source.endswith((".html", ".liquid")) and (defined := _TEX_DEFINITION.search(text)):
        report(defined.start(), "the macros that this template defines in TeX are not carried over")
    return found


def _value(text: str, start: int) -> object:
    """The JavaScript object, or the ``dict`` of a Go template, that starts there."""
    if go := _GO_DICT.match(text, start):
        strings = list(_go_strings(go[1]))
        return dict(zip(strings[::2], strings[1::2], strict=False))
    rest = text[start : start + javascript.MAX_TEXT]
    # A template's own action is no object.
    return (
        None
        if rest.startswith("{{")
        else javascript.evaluate(rest, javascript.read_variables(text))
    )


def _go_strings(text: str) -> Iterator[str]:
    for quoted, raw in re.findall(r'"((?:[^"\\]|\\.)*)"|`([^`]*)`', text):
        yield raw or re.sub(r"\\(.)", r"\1", quoted)


def _for_mathjax(definition: object) -> object:
    """MathJax must be told the number of arguments, which KaTeX counts. None if it is code."""
    match definition:
        case str(body) | [str(body)]:
            arity = max(map(int, re.findall(r"(?<![\\#])#([1-9])", body)), default=0)
            return [body, arity] if arity else body
        case [str(body), str(arity), *default] if re.fullmatch("[0-9]", arity):
            return [body, int(arity), *(one for one in default[:1] if isinstance(one, str))]
    return None
