"""Language tags, and the ways that file names hint at them."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache

# Not every language there is: as part of a file name, most two-letter codes mean something else.
_HINTS_BY_TAG = {
    "ar": "arabic",
    "bn": "bengali",
    "cs": "czech",
    "da": "danish",
    "de": "german deutsch",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fa": "persian",
    "fi": "finnish",
    "fr": "french",
    "he": "hebrew",
    "hi": "hindi",
    "hu": "hungarian",
    "id": "indonesian",
    "it": "italian",
    "ja": "japanese jp 日本語",
    "ko": "korean kr 한국어",
    "nb": "norwegian",
    "nl": "dutch",
    "pl": "polish",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "th": "thai",
    "tr": "turkish",
    "uk": "ukrainian",
    "vi": "vietnamese",
    "zh": "chinese cn chs 中文 简体中文",
    "zh-TW": "tw cht 繁體中文",
}
_TAGS = {hint: tag for tag, hints in _HINTS_BY_TAG.items() for hint in (tag, *hints.split())}
_REGIONS = "hans|hant|cn|tw|hk|sg|jp|kr|us|gb|au|ca|br|pt|es|mx|419|fr|de|at|ch|it|ru|in|vn|tr"
_HINT = re.compile(rf"(?P<name>{'|'.join(_TAGS)})(?:[-_](?P<region>{_REGIONS}))?", re.IGNORECASE)
_SUFFIX = re.compile(rf"[-_. ](?:{_HINT.pattern})$", re.IGNORECASE)
_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8}){0,3})")


def hinted_language(word: str) -> str:
    """The language that a folder or a piece of a file name stands for, or ""."""
    match = _HINT.fullmatch(word)
    return _tag_of(match) if match else ""


def split_suffix(stem: str) -> tuple[str, str]:
    """``README_cn`` as ``("README", "zh")``, and ``README`` as ``("README", "")``."""
    match = _SUFFIX.search(stem, 1)
    return (stem[: match.start()], _tag_of(match)) if match else (stem, "")


def _tag_of(match: re.Match[str]) -> str:
    tag = _TAGS.get(match["name"].lower(), "")
    return normalise(f"{tag[:2]}-{match['region']}") if tag and match["region"] else tag


def normalise(tag: str) -> str:
    """``zh_cn`` as ``zh-CN``."""
    language, *rest = re.split("[-_]", tag.partition("@")[0].lower())
    cased = ({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)
    return "-".join([language, *cased])


def primary(tag: str) -> str:
    """``zh-CN`` or ``zh_CN`` as ``zh``."""
    return tag.replace("_", "-").partition("-")[0]


def parse_language(text: str) -> str:
    """The tag for what ``lang:`` says, or "" if that is no language."""
    if hinted := hinted_language(text):
        return hinted
    from babel import Locale

    match = _TAG.fullmatch(text.replace("_", "-").lower())
    return normalise(text) if match and match[1] in Locale("en").languages else ""


@cache
def direction(tag: str) -> str:
    """``rtl`` for a language that is written from right to left, and else ``ltr``."""
    from babel import Locale, UnknownLocaleError

    for name in (normalise(tag), primary(tag)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name, sep="-").text_direction
    return "ltr"


@cache
def own_name(tag: str) -> str:
    """What a language's speakers call it."""
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        return tag
    name = locale.display_name or tag
    return name[:1].upper() + name[1:]
