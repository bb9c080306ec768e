"""Read a blog's ``authors.yml``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer import metadata
from benchpost.importer.model import mapping_at
from benchpost.importer.sources import optional_yaml
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from benchpost.importer.model import Data, Site

_PLATFORMS = {
    "github": ("GitHub", "https://github.com/"),
    "linkedin": ("LinkedIn", "https://www.linkedin.com/in/"),
    "x": ("X", "https://x.com/"),
    "twitter": ("Twitter", "https://twitter.com/"),
    "bluesky": ("Bluesky", "https://bsky.app/profile/"),
    "email": ("Mail", "mailto:"),
}


def read(site: Site, source: str) -> Data:
    """The entries for the new ``authors.yml``."""
    listed = optional_yaml(site, source)
    links = {key: _links(one) for key, one in listed.items() if isinstance(one, dict)}
    people = metadata.directory(site, source, listed)
    for key, person in people.items():
        if isinstance(person, dict) and links.get(key):
            person["links"] = links[key]
    return people


def _links(author: Data) -> dict[str, str]:
    """Take an author's ``socials`` out. Each is an address, or a name on a known platform."""
    links = {}
    for key, value in list(mapping_at(author, "socials").items()):
        label, prefix = _PLATFORMS.get(key, (key.capitalize(), ""))
        if isinstance(value, str) and (prefix or is_web_address(value)):
            links[label] = value if re.match(r"\w+:", value) else prefix + value.lstrip("@")
            del author["socials"][key]
    return links
