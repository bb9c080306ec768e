"""Mend what mmdr draws differently from Mermaid."""

from __future__ import annotations

import html
import re
from unicodedata import east_asian_width

_MILESTONE_RULE = re.compile(r"\.milestone\{transform:[^}]*\}")
_MILESTONE = re.compile(r'(<rect [^>]*)(class="task [^"]*\bmilestone\b)')
_RADAR_LABEL = re.compile(r'<text x="(-?[\d.]+)"[^>]*class="radarAxisLabel">([^<]*)')
_VIEW_BOX = re.compile(r'viewBox="0 0 ([\d.]+) ')
_RADAR_FONT_PIXELS = 12
_VALUE_FORMAT = re.compile(r"""valueFormat["']?\s*:\s*["']?(,?\.\d[%f])["']?\s*(?:[,}]|$)""", re.M)
_TREEMAP_VALUE = re.compile(r'(<text class="treemap(?:Section)?Value"[^>]*>)(\d[\d,]*\.?\d*)<')


def repaired(svg: str, source: str) -> str:
    """The drawing with diamonds for milestones, whole radar labels and formatted values."""
    # Its rule has no unit for the angle, which browsers need and Typst refuses.
    svg = _MILESTONE_RULE.sub(".milestone{}", svg)
    svg = _MILESTONE.sub(r'\1transform="rotate(45) scale(0.8)" \2', svg)
    if wanted := _VALUE_FORMAT.search(source):
        svg = _TREEMAP_VALUE.sub(
            lambda value: f"{value[1]}{float(value[2].replace(',', '')):{wanted[1]}}<", svg
        )
    return _with_room_for_labels(svg)


def _with_room_for_labels(svg: str) -> str:
    """A radar chart lets its labels overflow, which an ``<img>`` does not allow."""
    reaches = [abs(float(x)) + _width(html.unescape(text)) for x, text in _RADAR_LABEL.findall(svg)]
    if not reaches or not (box := _VIEW_BOX.search(svg)):
        return svg
    margin = max(0, round(max(reaches) - float(box[1]) / 2))
    return svg.replace(box[0], f'viewBox="{-margin} 0 {float(box[1]) + 2 * margin:g} ', 1)


def _width(text: str) -> float:
    """A generous guess, as the reader's font is not known."""
    return _RADAR_FONT_PIXELS * sum(1 if east_asian_width(c) in "WF" else 0.7 for c in text)
