"""Turn an entry of BibTeX or BibLaTeX into the plain BibTeX that pybtex's styles expect."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import month_names

from benchpost.references.latex import verbatim

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

# From the BibLaTeX manual, "Database Guide".
_TYPES = {
    **dict.fromkeys(("mvbook", "collection", "mvcollection", "reference", "mvreference"), "book"),
    **dict.fromkeys(("inreference", "bookinbook", "suppbook", "suppcollection"), "incollection"),
    "conference": "inproceedings",
    "mvproceedings": "proceedings",
    "report": "techreport",
    "thesis": "phdthesis",
}
_SYNONYMS = (
    ("journal", "journaltitle"),
    ("address", "location"),
    ("school", "institution"),
    ("pages", "eid"),
    ("booktitle", "maintitle"),
    ("booktitle", "eventtitle"),
    ("eprinttype", "archiveprefix"),
)
_TYPE_NAMES = {
    "phdthesis": "PhD thesis",
    "mathesis": "Master's thesis",
    "techreport": "Technical Report",
    "resreport": "Research Report",
}
_SUBTITLES = {"title": "subtitle", "booktitle": "booksubtitle", "journal": "journalsubtitle"}
_VERBATIM = ("url", "doi", "eprint", "pubmed")
_VENUES = ("howpublished", "journal", "booktitle", "publisher", "school", "organization")
_NAME_PARTS = ("first_names", "middle_names", "prelast_names", "last_names", "lineage_names")
_MONTHS = {str(number): name for number, name in enumerate(month_names.values(), 1)}
_DATE = re.compile(r"(\d{4})(?:-(\d\d))?[^/]*(?:/(\d{4}).*|/\.*)?")


def to_plain_entry(entry: Entry, others: Mapping[str, Entry], read: Callable[[str], str]) -> Entry:
    """A copy with BibTeX's type and fields, in which ``read`` has replaced all LaTeX."""
    fields, persons = _fields_of(entry), dict(entry.persons)
    if parent := others.get(fields.pop("crossref", "")):
        inherited = _fields_of(parent)
        if "title" in inherited:
            inherited.setdefault("booktitle", inherited["title"])
        fields, persons = inherited | fields, dict(parent.persons) | persons
    kind = _TYPES.get(entry.type, entry.type)
    if kind == "inbook" and "booktitle" in fields:  # In BibLaTeX it has a title of its own.
        kind = "incollection"
    plain = Entry(
        kind,
        {name: (verbatim if name in _VERBATIM else read)(text) for name, text in fields.items()},
        {role: [_plain_person(one, read) for one in people] for role, people in persons.items()},
    )
    plain.key = entry.key
    if kind in ("dataset", "online", "software"):  # pybtex lists them as @misc.
        _keep_venue(plain)
    return plain


def make_miscellaneous(entry: Entry) -> None:
    """Change an entry to the type that needs no field, and keep where the work appeared."""
    entry.type = "misc"
    _keep_venue(entry)


def _keep_venue(entry: Entry) -> None:
    if venue := next(filter(None, map(entry.fields.get, _VENUES)), None):
        entry.fields["howpublished"] = venue


def _fields_of(entry: Entry) -> dict[str, str]:
    fields = {name.lower(): text for name, text in entry.fields.items() if text}
    for name, synonym in _SYNONYMS:
        if synonym in fields:
            fields.setdefault(name, fields[synonym])
    for name, subtitle in _SUBTITLES.items():
        if name in fields and subtitle in fields:
            fields[name] += f": {{{fields[subtitle]}}}"
    if "type" in fields:
        fields["type"] = _TYPE_NAMES.get(fields["type"], fields["type"])
    _split_date(fields)
    _settle_identifiers(fields)
    return fields


def _split_date(fields: dict[str, str]) -> None:
    if "date" in fields and "year" not in fields:
        date = _DATE.fullmatch(fields["date"])
        if not date:
            fields["year"] = fields["date"]
        elif date[3] and date[3] != date[1]:
            fields["year"] = f"{date[1]}--{date[3]}"
        else:
            fields["year"] = date[1]
            if date[2] and date[2].lstrip("0") in _MONTHS:
                fields.setdefault("month", date[2])
    if "month" in fields:
        fields["month"] = _MONTHS.get(fields["month"].lstrip("0"), fields["month"])


def _settle_identifiers(fields: dict[str, str]) -> None:
    """The styles put ``doi.org`` before any DOI, and ``arxiv.org`` before any e-print."""
    if "doi" in fields:
        fields["doi"] = re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi: ?)", "", fields["doi"])
    if not (eprint := fields.pop("eprint", "")):
        return
    archive = fields.get("eprinttype", "arXiv")
    if "://" in eprint:
        fields.setdefault("url", eprint)
    elif archive.lower() == "arxiv":
        fields["eprint"] = re.sub(r"(?i)^arxiv:", "", eprint)
    elif archive.lower() == "pubmed":
        fields["pubmed"] = eprint
    else:
        fields["note"] = ". ".join(filter(None, (fields.get("note"), f"{archive}: {eprint}")))


def _plain_person(person: Person, read: Callable[[str], str]) -> Person:
    plain = Person()
    for part in _NAME_PARTS:
        setattr(plain, part, [read(name) for name in getattr(person, part)])
    return plain
