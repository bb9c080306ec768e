"""Make the slugs that MkDocs made of titles, and keep the anchors of headings."""

from __future__ import annotations

import html
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args
from urllib.parse import quote

from benchpost.importer.data import flag_at, mapping_at, text_at
from benchpost.importer.markup.code import CodeRanges, sub_outside_code
from benchpost.markdown.anchors import Slugger, slugify

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.model import Site

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]


@dataclass(frozen=True)
class Slugifier:
    """One of PyMdown's functions or, if it ``collapses`` separators, of Python-Markdown's."""

    case: str = "lower"
    form: Form = "NFC"
    collapses: bool = False
    is_ascii: bool = False
    is_encoded: bool = False

    def of(self, title: str, separator: str = "-") -> str:
        """The slug of a title."""
        text = re.sub(r"</?[^>]*>", "", unicodedata.normalize(self.form, title)).strip()
        if self.is_ascii:
            text = text.encode("ascii", "ignore").decode()
        if self.case == "lower-ascii":
            text = re.sub("[A-Z]", lambda letter: letter[0].lower(), text)
        text = {"lower": text.lower(), "fold": text.casefold()}.get(self.case, text)
        text = re.sub(r"[^\w\- ]", "", text)
        if self.collapses:
            words = re.split(f"(?: |{re.escape(separator or ' ')})+", text.strip())
            return separator.join(words)
        text = text.replace(" ", separator)
        return quote(text) if self.is_encoded else text


MATERIAL = Slugifier()
PYTHON_MARKDOWN = Slugifier(form="NFKD", collapses=True, is_ascii=True)
_BY_NAME = {
    "markdown.extensions.toc.slugify": PYTHON_MARKDOWN,
    "markdown.extensions.toc.slugify_unicode": Slugifier(collapses=True),
    "pymdownx.slugs.uslugify": MATERIAL,
    "pymdownx.slugs.uslugify_encoded": Slugifier(is_encoded=True),
    "pymdownx.slugs.uslugify_cased": Slugifier("none"),
    "pymdownx.slugs.uslugify_cased_encoded": Slugifier("none", is_encoded=True),
    "pymdownx.slugs.gfm": Slugifier("lower-ascii"),
    "pymdownx.slugs.gfm_encoded": Slugifier("lower-ascii", is_encoded=True),
}


def configured_slugifier(
    site: Site, sources: list[str], owner: str, options: Data, key: str
) -> Slugifier | None:
    """The function that an option of a plugin or extension names, if it is set and known.

    Its name is in a YAML tag, which only the text of the settings still has, or in TOML's
    ``object``.
    """
    tagged = re.compile(rf"(?s)\b{owner}:.*?\b{key}:\s*!!python/[\w/]+:([\w.]+)")
    if name := text_at(options, key, "object"):
        tagged = re.compile(f"({re.escape(name)})")
    for source in sources if key in options else ():
        text = re.sub(r"(?m)^ *#.*", "", site.read_text(source) or "")
        if not (found := tagged.search(text)):
            continue
        if found[1] == "pymdownx.slugs.slugify":
            given = mapping_at(mapping_at(options, key), "kwds")
            form: Form = given["normalize"] if given.get("normalize") in get_args(Form) else "NFC"
            return Slugifier(
                text_at(given, "case"), form, is_encoded=flag_at(given, "percent_encode")
            )
        if found[1] not in _BY_NAME:
            fault = f"{found[1]} does not run, so {key} is taken to be the default"
            line = text.count("\n", 0, found.end()) + 1
            site.note(source, "setting", f"{fault}; prove the addresses with --old-urls", line)
        return _BY_NAME.get(found[1])
    return None


# No space is needed after the marks, but "#123 fixed this" is rarely meant as a heading.
_HEADING = re.compile(r"(?m)^(#{1,6}+)(?!\d) *(?![#!\s])(.*?\S)(?: +#+)?[ \t]*$")
_UNSEEN = re.compile(r"`([^`]+)`|\]\([^()]*\)|\]\[[^\]]*\]|<[^<>]*>|\b_+|_+\b")
_EMOJI = re.compile(r"(?<!\w):[\w+-]+:(?!\w)")
_TITLE = re.compile(r"(?m)^# |<h1\b|\S *\n=+ *$")


def has_title(text: str) -> bool:
    """Whether a page has a heading of the first level."""
    code = CodeRanges(text, has_indented_code=False)
    return any(found.start() not in code for found in _TITLE.finditer(text))


def keep_anchors(text: str, slugs: Slugifier, separator: str = "-") -> str:
    """Write out each anchor that is not the one which the new site would make."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    slugger = Slugger()

    def anchored(match: re.Match[str]) -> str:
        marks, title = match.groups()
        if own := re.search(r"\{#([\w-]+)\}$", title):
            taken.add(own[1])
            return f"{marks} {title}"
        words = html.unescape(
            _UNSEEN.sub(lambda part: re.sub("[<>]", "", part[1] or ""), title)
        ).strip()
        old = stem = slugs.of(_EMOJI.sub("", words), separator)
        while old in taken or not old:
            repeats[stem] += 1
            old = f"{stem}_{repeats[stem]}"
        taken.add(old)
        if old == slugger.unique(slugify(words)) or len(marks) == 1 or title.endswith("}"):
            return f"{marks} {title}"
        if re.fullmatch(r"[a-z][a-z\d]*(?:-[a-z\d]+)*", old):
            return f"{marks} {title} {{#{old}}}"
        return f'{marks} <a id="{old}"></a>{title}'  # MyST would simplify it.

    return sub_outside_code(_HEADING, anchored, text)
