"""A post as BibTeX, and as the tags that Google Scholar reads."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.site.posts import Post

# BibTeX counts even escaped braces, so they are spelled out.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# What BibTeX would split, or shorten to initials, although it is no "First Last".
_ONE_PIECE = re.compile(
    r"^the\s|\b(?:and|team|group|labs?|inc|ltd|jr|sr|project|community|contributors|developers"
    r"|maintainers|authors|university|institute|research|foundation)\b|,.*,|,$",
    re.IGNORECASE,
)
_ARTICLES = frozenset({"a", "an", "the", "on", "of", "in", "to", "how"})


@dataclass(frozen=True)
class Citation:
    post: Post
    site: str
    """The name of the site."""
    owner: str
    """Who is cited for a post that names no author."""
    url: str = ""
    pdf_url: str = ""

    def bibtex(self) -> str:
        post = self.post
        names = [_bibtex_name(author.name) for author in post.authors]
        fields = {
            "author": _braced(" and ".join(names) or _braced(_escape(self.owner))),
            "title": _braced(_braced(_escape(post.title))),  # Twice, to keep its capitals.
            "year": _braced(str(post.date.year)) if post.date else "",
            "month": _MONTHS[post.date.month - 1] if post.date else "",
            "howpublished": _braced(_escape(f"{self.site} blog".strip())),
            "url": _braced(quote(self.url, safe="%/:?#[]@!$&'()*+,;=")),
        }
        lines = "".join(f"  {name} = {value},\n" for name, value in fields.items() if value)
        return f"@misc{{{self._key()},\n{lines}}}"

    def _key(self) -> str:
        post = self.post
        name = post.authors[0].name if post.authors else self.site or self.owner
        who = _ascii_words(name.partition(",")[0])[-1:] if post.authors else _ascii_words(name)[:1]
        what = [word for word in _ascii_words(post.title) if word not in _ARTICLES][:2]
        year = str(post.date.year) if post.date else ""
        language = [f"-{post.lang.lower()}"] if post.original else []
        return "".join([*(who or ["post"]), year, *what, *language])

    def scholar_tags(self) -> list[tuple[str, str]]:
        return [(f"citation_{name}", value) for name, value in self._scholar_tags() if value]

    def _scholar_tags(self) -> Iterator[tuple[str, str]]:
        post = self.post
        yield "title", post.title
        yield "author", "" if post.authors else self.owner
        for author in post.authors:
            yield "author", author.name
            yield from (("author_institution", name) for name in author.affiliations)
            yield "author_orcid", author.orcid and f"https://orcid.org/{author.orcid}"
        if date := post.date:
            # Scholar takes a whole date or else a year.
            yield "publication_date", date.isoformat("/") if date.day else str(date.year)
        yield "language", post.lang
        yield "keywords", "; ".join(post.tags)
        yield "fulltext_html_url", self.url
        yield "pdf_url", self.pdf_url


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)


def _braced(text: str) -> str:
    return f"{{{text}}}" if text else ""


def _bibtex_name(name: str) -> str:
    return _braced(_escape(name)) if _ONE_PIECE.search(name) else _escape(name)


def _ascii_words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[a-z0-9]+", plain.lower())
