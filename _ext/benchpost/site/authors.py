"""Authors, as ``authors.yml`` describes them and as front matter names them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.site.posts import Author, Profile
from benchpost.util import yamltree
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean
from benchpost.util.urls import host_name, is_web_address
from benchpost.util.values import Values, one_line
from benchpost.util.yamltree import Fields, Items, Scalar

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.util.yamltree import Value

# Each key, then the names that Material for MkDocs and Docusaurus have for it.
_PICTURE = ("picture", "avatar", "image_url")
_ROLE = ("role", "title")
_BIO = ("bio", "description")
_PROFILE_KEYS = (*_PICTURE, *_ROLE, *_BIO, "links")


def _read_profile(values: Values, file: str) -> Profile:
    """The profile in an entry of ``file``, which is a path from the source folder."""
    picture, role, bio = (values.first_key(*keys) for keys in (_PICTURE, _ROLE, _BIO))
    return Profile(
        picture=values.text(picture),
        role=values.text(role),
        bio=values.text(bio),
        links=_links(values),
        file=file,
        picture_line=values.fields.line_of(picture),
        bio_line=values.fields.line_of(bio),
    )


def _links(values: Values) -> tuple[tuple[str, str], ...]:
    """A mapping gives each link its name; in a list it is named after its host."""
    named = values.within("links")
    if named:
        written = [(one_line(name), named.text(name)) for name in named.fields]
    else:
        written = [("", url) for url in values.texts("links")]
    links = []
    for name, url in written:
        if (is_web_address(url) and host_name(url)) or url.startswith("mailto:"):
            links.append((name or host_name(url) or url.removeprefix("mailto:"), url))
        elif url:
            remedy = "start it with https:// or mailto:"
            (named or values).complain(name or "links", f'"{url}" is not an address', remedy)
    return tuple(links)


_KEYS = ("name", "affiliation", "affiliations", "url", "orcid", "equal_contribution")
_ORCID = re.compile(r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?((?:\d{4}-?){3}\d{3}[\dX])/?", re.I)
_BETWEEN_NAMES = re.compile(r"[,;，、；](?!\s*(?:Jr|Sr|Inc|Ltd|II|III)\b)|\s(?:and|&)\s")
_BRACKETS = r"[(（][^()（）]*[)）]"
_GROUP = r"(?i:team|group|lab|project|community)s?\b"
# "The Red and Blue Team" is one name, and "The Red Team and Blue Team" is two.
_TEAM = rf"\bThe(?: (?!{_GROUP})[\w-]+){{1,2}} (?:and|&)(?: (?![Tt]he )[\w-]+){{1,2}} {_GROUP}"
_WHOLE_OR_BETWEEN = re.compile(rf"{_BRACKETS}|{_TEAM}|(?P<between>{_BETWEEN_NAMES.pattern})")
_EQUAL_NOTE = re.compile(r"[(（] ?\*[^()（）]*(?:equal|同等|共同)[^()（）]*[)）]", re.IGNORECASE)
# Not a handle, an address, pronouns or a year.
_AFFILIATION = re.compile(r"(.+?) ?[(（](?![^()]*@|[a-z]+/|\d+\))([^()（）]+)[)）](\*?)")


class Directory:
    """The authors that ``authors.yml`` describes, found by key or by name."""

    def __init__(self, authors: Iterable[Author] = ()) -> None:
        authors = list(authors)
        self.keys = [author.key for author in authors]
        self._known = {author.name.casefold(): author for author in authors}
        self._known |= {author.key.casefold(): author for author in authors}

    def find(self, name: str) -> Author | None:
        return self._known.get(name.casefold())


def parse_directory(text: str, problems: list[Problem], file: str = "") -> list[Author]:
    """The usable entries of an ``authors.yml``, whose path from the source folder is ``file``."""
    try:
        tree = yamltree.load(text, Kind.AUTHORS, on_repeated_key=problems.append)
    except InputError as error:
        problems.append(error.problem)
        return []
    if isinstance(tree, Fields) and list(tree) == ["authors"]:  # As Material for MkDocs has it.
        tree = tree["authors"]
    if not isinstance(tree, Fields):
        if tree:
            remedy = "write 'key:' for each author, with an indented 'name:' below it"
            problems.append(Problem(Kind.AUTHORS, "the authors have no keys", remedy, tree.line))
        return []
    authors = []
    for key, entry in tree.items():
        author = Author(one_line(key), one_line(key))
        if isinstance(entry, Fields):
            values = Values(entry, Kind.AUTHORS, problems)
            author = replace(author, profile=_read_profile(values, file))
            authors.append(_describe(author, values, (*_KEYS, *_PROFILE_KEYS)))
        elif isinstance(entry, Scalar):
            authors.append(replace(author, name=one_line(entry) or author.name))
        else:
            remedy = "write 'name:' and the other keys without a dash"
            problems.append(Problem(Kind.AUTHORS, f'"{key}" is a list', remedy, entry.line))
    return authors


def read_authors(values: Values, directory: Directory) -> tuple[Author, ...]:
    """The authors of a post."""
    key = values.first_key("authors", "author")
    value = values.fields.get(key, Scalar())
    entries: list[Value] = [value]
    if isinstance(value, Items):
        entries = list(value)
    elif isinstance(value, Scalar) and not directory.find(one_line(value)):
        entries = [Scalar(name) for name in _split_names(one_line(value))]
    named = values.limited(key, [entry for entry in entries if entry])
    authors = (_read_author(entry, key, values, directory) for entry in named)
    return tuple(dict.fromkeys(author for author in authors if author))


def _split_names(line: str) -> list[str]:
    line = _EQUAL_NOTE.sub("", line)
    return _WHOLE_OR_BETWEEN.sub(lambda m: "\n" if m["between"] else m[0], line).split("\n")


def _read_author(entry: Value, key: str, post: Values, directory: Directory) -> Author | None:
    details = Values(entry if isinstance(entry, Fields) else Fields(), post.kind, post.problems)
    written = one_line(entry) if isinstance(entry, Scalar) else details.text("name")
    affiliations: tuple[str, ...] = ()
    is_a_plain_name = isinstance(entry, Scalar) and not directory.find(written.removesuffix("*"))
    if is_a_plain_name and (bracketed := _AFFILIATION.fullmatch(written)):
        written = bracketed[1] + bracketed[3]
        affiliations = tuple(filter(None, map(str.strip, re.split("[;；]", bracketed[2]))))
    name = written.removesuffix("*").strip()
    if not name:
        if not isinstance(entry, Scalar):
            post.complain(key, "an author has no name", "write a name, or a mapping with 'name:'")
        return None
    author = directory.find(name)
    looks_like_key = directory.keys and name.islower() and " " not in name
    if not author and looks_like_key and (remedy := did_you_mean(name, directory.keys, "")):
        post.complain(key, f'authors.yml has no "{name}"', remedy, Kind.AUTHORS)
    author = author or Author(name)
    affiliations = affiliations or author.affiliations
    author = replace(author, affiliations=affiliations, equal_contribution=written.endswith("*"))
    return replace(_describe(author, details), name=author.name) if details.fields else author


def _describe(author: Author, values: Values, keys: tuple[str, ...] = _KEYS) -> Author:
    for key in values.fields:
        if key not in keys:
            remedy = did_you_mean(key, keys, "use name, affiliation, url or orcid")
            values.complain(key, f'an author has the unknown key "{key}"', remedy)
    url = values.text("url")
    if url and not is_web_address(url):
        values.complain("url", f'"{url}" is not a web address', "start it with https://")
        url = ""
    affiliations = values.texts(values.first_key("affiliation", "affiliations"))
    return replace(
        author,
        name=values.text("name") or author.name,
        affiliations=affiliations or author.affiliations,
        url=url or author.url,
        orcid=_orcid(values) or author.orcid,
        equal_contribution=values.flag("equal_contribution", author.equal_contribution),
    )


def _orcid(values: Values) -> str:
    text = values.text("orcid")
    if match := _ORCID.fullmatch(text):
        digits = match[1].replace("-", "").upper()
        # The last character is an ISO 7064 MOD 11-2 check of the others.
        total = sum(int(digit) * 2 ** (15 - place) for place, digit in enumerate(digits[:15]))
        if "0123456789X"[(12 - total) % 11] == digits[15]:
            return "-".join(digits[start : start + 4] for start in range(0, 16, 4))
    if text:
        values.complain("orcid", f'"{text}" is not an ORCID iD', "copy it from the ORCID record")
    return ""
