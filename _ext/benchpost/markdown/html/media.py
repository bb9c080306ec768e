"""Pictures, videos and frames."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.markdown.tokens import leaf

if TYPE_CHECKING:
    from markdown_it.token import Token

    from benchpost.markdown.html.tree import Element

_LENGTH = re.compile(r"(\d+(?:\.\d+)?)\s*(%|em|rem|pt|cm|mm|in|px)?\s*;?", re.IGNORECASE)
_SCHEME = re.compile(r"prefers-color-scheme\s*:\s*(light|dark)")


def image(element: Element) -> Token:
    attributes = element.attributes
    declared = (part.partition(":") for part in attributes.get("style", "").split(";"))
    style = {name.strip().lower(): value.strip() for name, colon, value in declared if colon}
    token = leaf("image", element.line)
    token.children = [leaf("text", element.line, attributes.get("alt", ""))]
    token.attrs = {"src": (attributes.get("src") or _first_url(element)).strip()}
    token.attrs.update({key: attributes[key] for key in ("class", "title") if key in attributes})
    for side in ("width", "height"):
        if _LENGTH.fullmatch(style.get(side, "")):
            attributes[side] = style.pop(side)
        if length := _LENGTH.fullmatch(attributes.get(side, "").strip(" \"'")):
            unit = (length[2] or "").lower().replace("px", "")
            if side == "width" or unit != "%":
                token.attrs[side] = length[1] + unit
    if "width" not in token.attrs and str(token.attrs.get("height", "x"))[-1].isdigit():
        # As a bare attribute it would lose to the theme's "height: auto".
        token.attrs["height"] = f"{token.attrs['height']}px"
    if element.align in {"left", "right"}:
        token.attrs["align"] = element.align
    token.meta["is_decorative"] = attributes.get("alt") == ""
    token.meta["style"] = "; ".join(f"{name}: {value}" for name, value in style.items())
    return token


def picture(element: Element) -> list[Token]:
    """A ``<picture>`` as its fallback image, or as a light and a dark one."""
    parts = list(element.descendants())
    sources = [part for part in parts if part.tag == "source"]
    fallback = next((part for part in parts if part.tag == "img"), sources[0] if sources else None)
    if fallback is None:
        return []
    base = fallback.origin[0] if fallback.origin else image(fallback)
    schemes = ((_SCHEME.search(source.attributes.get("media", "")), source) for source in sources)
    urls = {scheme[1]: _first_url(source) for scheme, source in schemes if scheme}
    if not urls:
        return [base]
    variants = []
    for scheme in ("light", "dark"):
        variant = base.copy(attrs={**base.attrs, "src": urls.get(scheme) or base.attrs["src"]})
        variant.attrJoin("class", f"only-{scheme}")
        variants.append(variant)
    return variants


def embed(element: Element) -> Token:
    """Kept as it is for browsers, with the addresses that other outputs link to."""
    parts = [element, *element.descendants()]
    urls = [
        url for key in ("src", "data", "poster") for p in parts if (url := p.attributes.get(key))
    ]
    label = element.attributes.get("title") or element.attributes.get("aria-label", "")
    return leaf("embed", element.line, element.text, urls=urls, label=label)


def verbatim(element: Element) -> Token:
    """Kept as it is, with the address of the script or style sheet that it loads."""
    attributes = element.attributes
    is_sheet = element.tag == "link" and "stylesheet" in attributes.get("rel", "").lower().split()
    url = attributes.get("href" if is_sheet else "src")
    return leaf("raw", element.line, element.text, urls=[url] if url else [])


def _first_url(element: Element) -> str:
    return re.split(r",\s|\s", element.attributes.get("srcset", "").strip())[0]
