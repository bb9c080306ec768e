"""What an entry of ``authors.yml`` says for the author's own page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.site.model import Profile
from benchpost.util.urls import host_name, is_web_address
from benchpost.util.values import one_line

if TYPE_CHECKING:
    from benchpost.util.values import Values

# Each key, then the names that Material for MkDocs and Docusaurus have for it.
_PICTURE = ("picture", "avatar", "image_url")
_ROLE = ("role", "title")
_BIO = ("bio", "description")
KEYS = (*_PICTURE, *_ROLE, *_BIO, "links")


def read_profile(values: Values, file: str) -> Profile:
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
