"""Find the posts that are one post in several languages."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.util.docnames import is_folder_page
from benchpost.util.languages import hinted_language, primary, split_suffix

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.util.dates import PostDate

# Short hints that are no English word or abbreviation, and so count even with nothing to pair.
_PLAIN_HINT = re.compile(r"zh|ja|ko|cn|jp|.{4,}|[^a-z]+", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    docname: str
    prefix: str
    """The blog folder that holds it."""
    lang: str = ""
    """From front matter."""
    date: PostDate | None = None


@dataclass(frozen=True)
class Version:
    docname: str
    lang: str


@dataclass(frozen=True)
class Pairing:
    families: list[list[Version]]
    """Every post is in one. The original comes first."""
    clashes: list[tuple[Version, Version]]
    """A post that stands alone, and the one that already has its place."""


@dataclass(frozen=True)
class _Reading:
    """What a path says: the post that it is a version of, and in which language."""

    post: Candidate
    subject: str
    hint: str = ""
    is_sure: bool = False


def pair(candidates: Iterable[Candidate], site_lang: str) -> Pairing:
    readings = [_read(post) for post in sorted(candidates, key=lambda post: post.docname)]
    by_subject = _by_subject(readings)
    # "how-to-do-it" is Italian only beside a "how-to-do".
    readings = [
        one if one.is_sure or len(by_subject[one.subject]) > 1 else _unhinted(one.post)
        for one in readings
    ]
    result = Pairing([], [])
    for members in _by_subject(_adopt(readings, site_lang)).values():
        _add_family(result, members, site_lang)
    return result


def _by_subject(readings: list[_Reading]) -> dict[str, list[_Reading]]:
    result = defaultdict(list)
    for reading in readings:
        result[reading.subject].append(reading)
    return result


def _subject(prefix: str, parts: list[str]) -> str:
    return prefix + "/".join(parts[:-1] if is_folder_page(parts[-1]) else parts)


def _unhinted(post: Candidate) -> _Reading:
    return _Reading(post, _subject(post.prefix, post.docname[len(post.prefix) :].split("/")))


def _read(post: Candidate) -> _Reading:
    reading = _read_path(post)
    if not reading.hint or not post.lang:
        return reading
    # Front matter overrules a name that only looks like a hint.
    agrees = primary(post.lang) == primary(reading.hint)
    return reading if agrees else _unhinted(post)


def _read_path(post: Candidate) -> _Reading:
    *folders, stem = post.docname[len(post.prefix) :].split("/")
    if folders and (hint := hinted_language(stem)):
        return _Reading(post, post.prefix + "/".join(folders), hint)
    base, hint = split_suffix(stem)
    if hint:
        is_sure = stem[len(base)] == "." or is_folder_page(base)
        folders = [folder for folder in folders if hinted_language(folder) != hint]
        return _Reading(post, _subject(post.prefix, [*folders, base]), hint, is_sure)
    for place, folder in reversed(list(enumerate(folders))):
        if hint := hinted_language(folder):
            subject = _subject(post.prefix, [*folders[:place], *folders[place + 1 :], stem])
            return _Reading(post, subject, hint, bool(_PLAIN_HINT.fullmatch(folder)))
    return _unhinted(post)


def _adopt(readings: list[_Reading], site_lang: str) -> list[_Reading]:
    """Find originals for the posts of which only ``lang:`` says that they are translations."""
    originals = {
        one.subject: one.post
        for one in readings
        if primary(one.post.lang or one.hint or site_lang) == primary(site_lang)
    }
    in_folder = defaultdict(list)
    for subject in originals:
        in_folder[posixpath.dirname(subject)].append(subject)

    def adopted(one: _Reading) -> _Reading:
        if one.hint or one.subject in originals:
            return one
        folder = posixpath.dirname(one.subject)
        has_own_folder = len(folder) > len(one.post.prefix) and not folder[-2:].isdigit()
        only_neighbour = in_folder[folder] if has_own_folder and len(in_folder[folder]) == 1 else []
        shorter = re.sub(r"[-_.][^-_./]+$", "", one.subject)
        for subject in (shorter, folder, *only_neighbour):
            if subject in originals and one.post.date in (None, originals[subject].date):
                return replace(one, subject=subject)
        return one

    return [adopted(reading) for reading in readings]


def _add_family(result: Pairing, members: list[_Reading], site_lang: str) -> None:
    def language(one: _Reading) -> str:
        return one.post.lang or one.hint or site_lang

    def rank(one: _Reading) -> tuple[bool, bool]:
        return primary(language(one)) != primary(site_lang), bool(one.hint)

    family: dict[str, Version] = {}
    for member in sorted(members, key=rank):
        version = Version(member.post.docname, language(member))
        if family.setdefault(version.lang, version) is not version:
            result.families.append([version])
            if member.hint or version.lang != site_lang:
                result.clashes.append((version, family[version.lang]))
    result.families.append(list(family.values()))
