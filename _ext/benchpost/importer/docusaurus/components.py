"""Convert the usual components that need nothing but their tag and content."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

from benchpost.importer.markup import elements
from benchpost.importer.markup.tags import dedent_content

if TYPE_CHECKING:
    from benchpost.importer.markup.tags import Tag

_CODE = re.compile(r"(?i)code|snippet|source")
_FIGURE = re.compile(r"\w*(?:Figure|Image|Img|Picture)\w*")


def convert_theme_component(tag: Tag, text: str) -> str | None:
    """Convert one of the theme's components, or return None. ``text`` is its content."""
    match tag.name:
        case "Tabs":
            labels = {
                key.removeprefix("values."): label for key, label in tag.named.items() if "." in key
            }
            return elements.tab_set(
                re.sub(r"(?<=\{tab-item\} ).*", lambda m: labels.get(m[0]) or m[0], text)
            )
        case "TabItem":
            return elements.tab(tag.get("label", "value"), text)
        case "Admonition":
            return elements.box(tag.get("type"), tag.get("title"), text)
        case "Details" if text:
            summary = re.match(r"\s*<summary>(.*?)</summary>", text, re.DOTALL)
            title = summary[1] if summary else tag.get("summary")
            return elements.details(title, text[summary.end() if summary else 0 :].strip())
        case "Heading" if text and re.fullmatch("h[1-6]", level := tag.get("as")):
            anchor = f" {{#{tag.get('id')}}}" if tag.get("id") else ""
            return f"\n{'#' * int(level[1])} {' '.join(text.split())}{anchor}"
        case "Mermaid" if tag.get("value", "chart"):
            return elements.code("mermaid", tag.get("value", "chart").strip("\n"))
        case "Link" if text and tag.get("to", "href"):
            return elements.link(text, tag.get("to", "href"))
        case "TOCInline" | "DocCardList":
            return ""  # The theme shows the contents, and the pages below.
    return None


def salvage_component(tag: Tag, content: str | None) -> str:
    """What can be kept of a site's own component."""
    text = dedent_content(content)
    if tag.get("description"):  # As in one for a field or an option.
        tag.named.setdefault("title", tag.get("name"))
    samples = (value for key, value in tag.named.items() if _CODE.search(key) and "\n" in value)
    if (sample := next(samples, "")) and not text:
        return elements.code(tag.get("language", "lang"), textwrap.dedent(sample).strip("\n"))
    return _captioned(tag, text) or elements.salvage_tag(tag, content)


def _captioned(tag: Tag, text: str) -> str | None:
    """A figure whose content is its caption."""
    is_caption = text and not re.search(r"\n\s*\n|<img|!\[", text)
    if is_caption and _FIGURE.fullmatch(tag.name) and elements.PICTURE.search(tag.get("src")):
        return elements.figure(tag, tag.get("src"), text)
    return None


def convert_media(tag: Tag, imported: str) -> str | None:
    """Convert a well-known component for a picture or video, or return None."""
    match tag.name:
        case "ThemedImage" if tag.get("sources.light"):
            sources = {mode: tag.get(f"sources.{mode}") for mode in ("light", "dark")}
            pictures = (f"{path}#gh-{mode}-mode-only" for mode, path in sources.items() if path)
            return " ".join(elements.figure(tag, picture) for picture in pictures)
        case "Image" if tag.get("img", "src"):
            return elements.figure(tag, tag.get("img", "src"))
        case "LiteYouTubeEmbed" | "YouTube" if tag.get("id", "videoId"):
            return elements.player("youtube", tag.get("id", "videoId"), tag.get("title"))
        case "Tweet" if tag.get("id", "tweetId"):
            return f"\n<https://x.com/i/status/{tag.get('id', 'tweetId')}>"
    return elements.figure(tag, imported) if imported.endswith(".svg") else None
