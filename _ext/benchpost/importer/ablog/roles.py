"""Report the roles that only an extension of the old site knew."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils.parsers.rst.languages import en
from sphinx.domains.python import PythonDomain
from sphinx.domains.std import StandardDomain
from sphinx.roles import generic_docroles, specific_docroles

from benchpost.importer.ablog import directives
from benchpost.importer.model import mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.model import Data, Page, Site

# Those of docutils, Sphinx, MyST, sphinx-design and Benchpost. Intersphinx's have their own line.
_NAMES = (
    *en.roles,
    *generic_docroles,
    *specific_docroles,
    *StandardDomain.roles,
    *PythonDomain.roles,
)
_KNOWN = re.compile(
    "|".join(map(re.escape, _NAMES))
    + r"|(?:py|std|c|cpp|js|rst|math):\w+|external\b.*|index|sub-ref|bench"
    r"|bdg[\w-]*|octicon|fa[bsr]?|fa-\w+|material-\w+"
)
_ROLE = re.compile(r"(?<![\w\\]):([\w:+.-]{1,80}):`[^`]+`|(?<!\\)\{([\w:+-]+)\}`[^`]+`")
_LITERAL = re.compile(r"(?<!`)(`+)(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)\1(?!`)")
_DECLARED = re.compile(r"(?:\.\. +role::|\{role\}) +([\w:+.-]+)")


def note_unknown(site: Site, page: Page, settings: Data) -> None:
    """Tally each role of a page that the new site will not know, by its name."""
    own = {
        *mapping_at(settings, "extlinks"),
        *_DECLARED.findall(f"{text_at(settings, 'rst_prolog')}\n{page.body}"),
    }
    lines = page.body.split("\n")
    languages = directives.languages(lines, page.is_rst)
    prose = "\n".join(
        line if language else "" for line, language in zip(lines, languages, strict=True)
    )
    for found in re.finditer(f"{_LITERAL.pattern}|{_ROLE.pattern}", prose):
        line = page.line_at(prose, found.start())
        name = found[2] if languages[line - page.first_line] == "rst" else found[3]
        if name and name not in own and not _KNOWN.fullmatch(name.lower()):
            text = "needs an extension, so only its text is shown; write what it showed"
            site.tally(page.source, "directive", text, line, f'the role "{name}"')
