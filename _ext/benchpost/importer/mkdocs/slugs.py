"""The functions by which a site made addresses and anchors of titles."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args
from urllib.parse import quote

from benchpost.importer.model import flag_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.model import Data, Site

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]


@dataclass(frozen=True)
class Slugs:
    """One of PyMdown's functions or, if it ``collapses`` separators, of Python-Markdown's."""

    case: str = "lower"
    form: Form = "NFC"
    collapses: bool = False
    is_ascii: bool = False
    is_encoded: bool = False

    def of(self, title: str, separator: str = "-") -> str:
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


MATERIAL = Slugs()
PYTHON_MARKDOWN = Slugs(form="NFKD", collapses=True, is_ascii=True)
_BY_NAME = {
    "markdown.extensions.toc.slugify": PYTHON_MARKDOWN,
    "markdown.extensions.toc.slugify_unicode": Slugs(collapses=True),
    "pymdownx.slugs.uslugify": MATERIAL,
    "pymdownx.slugs.uslugify_encoded": Slugs(is_encoded=True),
    "pymdownx.slugs.uslugify_cased": Slugs("none"),
    "pymdownx.slugs.uslugify_cased_encoded": Slugs("none", is_encoded=True),
    "pymdownx.slugs.gfm": Slugs("lower-ascii"),
    "pymdownx.slugs.gfm_encoded": Slugs("lower-ascii", is_encoded=True),
}


def chosen(site: Site, sources: list[str], owner: str, options: Data, key: str) -> Slugs | None:
    """The function that an option of a plugin or extension names, if it is set and known.

    Its name is in a YAML tag, which only the text of the settings still has.
    """
    tagged = re.compile(rf"(?s)\b{owner}:.*?\b{key}:\s*!!python/[\w/]+:([\w.]+)")
    for source in sources if key in options else ():
        text = re.sub(r"(?m)^ *#.*", "", site.read_text(source) or "")
        if not (found := tagged.search(text)):
            continue
        if found[1] == "pymdownx.slugs.slugify":
            given = mapping_at(mapping_at(options, key), "kwds")
            form: Form = given["normalize"] if given.get("normalize") in get_args(Form) else "NFC"
            return Slugs(text_at(given, "case"), form, is_encoded=flag_at(given, "percent_encode"))
        if found[1] not in _BY_NAME:
            fault = f"{found[1]} does not run, so {key} is taken to be the default"
            line = text.count("\n", 0, found.end()) + 1
            site.note(source, "setting", f"{fault}; prove the addresses with --old-urls", line)
        return _BY_NAME.get(found[1])
    return None
