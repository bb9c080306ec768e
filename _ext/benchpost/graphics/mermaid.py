"""Mermaid source to SVG, through mmdr."""

from __future__ import annotations

import html
import json
import math
import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from benchpost.util.labels import translate
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

MAX_CHARACTERS = 50_000  # Mermaid's own limit.

_FONT_NAME = "BenchpostDiagram"
# Okabe and Ito's colours, in the order of a benchmark chart's series.
_SERIES = ("#1478bd", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#808080", "#b5a900")
_MOST_SERIES = 12

DEFAULTS = {
    # What authors saw on GitHub. mmdr's own make every box wide, and so every diagram small.
    "look": "classic",
    "flowchart": {"minNodeWidth": 0, "wrappingWidth": 200},
    "gantt": {"useWidth": 900},
    # Only browsers read the font that ``with_font`` embeds. The PDF has Inter.
    "fontFamily": f"{_FONT_NAME}, Inter, Arial, Helvetica, sans-serif",
}


@dataclass(frozen=True)
class Palette:
    """The colours of the look, as a theme for Mermaid."""

    is_dark: bool
    page: str
    text: str
    line: str
    panel: str
    rule: str
    box: str
    accent: str

    def tint(self, colour: str) -> str:
        """A colour mixed with the page's, so that text can be read on it."""
        pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(self.page[1:]), strict=True)
        return "#" + bytes((ink + page) // 2 for ink, page in pairs).hex()

    @property
    def config(self) -> dict[str, object]:
        """Mermaid's ``base`` theme derives every other colour from these."""
        uses = {
            self.page: "background edgeLabelBackground pieStrokeColor pieOuterStrokeColor "
            "altSectionBkgColor relationLabelBackground",
            self.text: "primaryTextColor secondaryTextColor tertiaryTextColor textColor "
            "noteTextColor titleColor taskTextDarkColor scaleLabelColor",
            self.line: "lineColor signalColor doneTaskBorderColor",
            self.panel: "secondaryColor tertiaryColor clusterBkg noteBkgColor doneTaskBkgColor",
            self.rule: "secondaryBorderColor tertiaryBorderColor clusterBorder noteBorderColor "
            "actorLineColor gridColor sectionBkgColor sectionBkgColor2",
            self.box: "primaryColor",
            self.accent: "primaryBorderColor activeTaskBorderColor quadrantPointFill",
        }
        variables: dict[str, object] = {
            name: colour for colour, names in uses.items() for name in names.split()
        }
        for n, colour in zip(range(_MOST_SERIES), cycle(map(self.tint, _SERIES))):
            variables |= dict.fromkeys((f"cScale{n}", f"pie{n + 1}", f"git{n}"), colour)
            variables |= dict.fromkeys((f"cScaleLabel{n}", f"gitBranchLabel{n}"), self.text)
        variables |= {
            "darkMode": self.is_dark,
            "pieOpacity": "1",
            "critBkgColor": self.tint(_SERIES[1]),
            "activeTaskBkgColor": self.tint(_SERIES[0]),
        }
        variables["xyChart"] = {
            "backgroundColor": self.page,
            "plotColorPalette": ",".join(_SERIES),
        }
        return {"theme": "base", "themeVariables": variables}


LIGHT = Palette(
    is_dark=False,
    page="#ffffff",
    text="#1b1e25",
    line="#626977",
    panel="#f6f6f3",
    rule="#cfcfcb",
    box="#eef3fd",
    accent="#4a76d9",
)
DARK = Palette(
    is_dark=True,
    page="#121419",
    text="#e3e6ec",
    line="#969ead",
    panel="#1d2129",
    rule="#434a57",
    box="#1c2740",
    accent="#6f9bea",
)

_FRONT_MATTER = re.compile(r"\A\s*^---[ \t]*\n.*?^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_DIRECTIVE = re.compile(r"%%\{[^%]*(?:%(?!%)[^%]*)*%%")
# A Gantt chart's line for today would be wrong tomorrow, and make each build differ.
_TODAY_MARKER = re.compile(r'<g class="today">.*?</g>')
# Made opaque, or an edge strikes through its own label.
_LABEL_BACKGROUND = re.compile(r'(labelBkg"><rect [^>]*fill=")rgba\(([^)]*),[^,)]*\)')
# By dark theme, the types of which it draws a slice, point, line or label in black.
_LOST_IN_THE_DARK = {
    "dark": ("C4", "mindmap", "packet", "pie", "quadrantChart", "radar", "treemap"),
    "base": ("C4", "packet", "radar", "treemap"),
}
_MATHS = re.compile(r"\$\$(.+?)\$\$")
_PICTURE = re.compile(r"<img\s|\bimg\s*:\s*[\"']")
_ROOT = re.compile(r"<svg\b[^>]*>")

_MILESTONE_RULE = re.compile(r"\.milestone\{transform:[^}]*\}")
_MILESTONE = re.compile(r'(<rect [^>]*)(class="task [^"]*\bmilestone\b)')
_RADAR_LABEL = re.compile(r'<text x="(-?[\d.]+)"[^>]*class="radarAxisLabel">([^<]*)')
_VIEW_BOX = re.compile(r'viewBox="0 0 ([\d.]+) ')
_RADAR_FONT_PIXELS = 12
_VALUE_FORMAT = re.compile(r"""valueFormat["']?\s*:\s*["']?(,?\.\d[%f])["']?\s*(?:[,}]|$)""", re.M)
_TREEMAP_VALUE = re.compile(r'(<text class="treemap(?:Section)?Value"[^>]*>)(\d[\d,]*\.?\d*)<')


def error(message: str, remedy: str) -> InputError:
    """The error for a diagram that cannot be drawn."""
    return InputError(Problem(Kind.DIAGRAM, f"cannot draw the diagram: {message}", remedy))


def _split(source: str) -> tuple[str, str]:
    """The front matter with its fences, and the rest."""
    front_matter = _FRONT_MATTER.match(source)
    end = front_matter.end() if front_matter else 0
    return source[:end], source[end:]


def _sets(source: str, key: str) -> bool:
    head, body = _split(source)
    settings = "\n".join([head, *_DIRECTIVE.findall(body)])
    return bool(re.search(rf"""[\s{{,]["']?{re.escape(key)}["']?\s*:""", settings))


def _unset(source: str, config: Mapping[str, object]) -> dict[str, object]:
    return {
        key: _unset(source, value) if isinstance(value, dict) else value
        for key, value in config.items()
        if isinstance(value, dict) or not _sets(source, str(key))
    }


def with_defaults(source: str, config: Mapping[str, object]) -> str:
    """The source, plus each setting of ``config`` that it does not already set."""
    head, body = _split(source)
    config = _unset(source, config)
    return f"{head}%%{{init: {json.dumps(config, default=str)}}}%%\n{body}" if config else source


def with_title(source: str, title: str) -> str:
    """The source with this title in its front matter."""
    head, body = _split(source)
    others = [line for line in head.strip().split("\n")[1:-1] if not line.startswith("title:")]
    return "\n".join(
        ["---", f"title: {json.dumps(title, ensure_ascii=False)}", *others, "---", body]
    )


def has_own_colours(source: str) -> bool:
    """True if the author set colours, which may then suit only one background."""
    fills = re.search(
        r"(?:^|;)[ \t]*(?:(?:style|classDef)\b.*\bfill\s*:|(?:rect|box)\s+rgb)", source, re.M
    )
    return bool(fills) or has_own_theme(source)


def has_own_theme(source: str) -> bool:
    """True if the author chose a theme, or changed one."""
    return any(_sets(source, key) for key in ("theme", "themeVariables"))


def is_legible(source: str, theme: str) -> bool:
    """False for the types of diagram that a dark theme draws partly in black."""
    lines = map(str.strip, _DIRECTIVE.sub("", _split(source)[1]).splitlines())
    first = next((line for line in lines if line and not line.startswith("%%")), "")
    return not first.startswith(_LOST_IN_THE_DARK.get(theme, ()))


def find_unsupported(source: str) -> Problem | None:
    """A problem for the first label with maths or a picture, which mmdr cannot draw."""
    remedy = 'use plain text, or set mermaid_output_format = "raw" to draw in the browser'
    for number, line in enumerate(source.splitlines(), 1):
        if line.lstrip().startswith("%%"):
            continue
        if _MATHS.search(line):
            return Problem(Kind.DIAGRAM, "maths in a diagram is shown as TeX", remedy, number)
        if _PICTURE.search(line):
            return Problem(Kind.DIAGRAM, "a picture in a diagram is left out", remedy, number)
    return None


def draw(source: str) -> str:
    """A standalone SVG file with a size; raises ``InputError``."""
    if len(source) > MAX_CHARACTERS:
        raise error(f"it is over the limit of {MAX_CHARACTERS:,} characters", "split it")
    svg, failure = _render(_MATHS.sub(r"$\1$", source))  # mmdr would drop the maths.
    if failure.startswith("resource limit"):
        raise error("it is too large or nested too deeply to lay out", "split it")
    if failure.startswith("No Mermaid diagram type"):
        raise error("its type is unknown", 'start it with a type, such as "flowchart LR"')
    if failure:
        reason = re.sub(r"^Diagram parse error \(.*?\): ", "", " ".join(failure.split()))
        raise error(reason[:1].lower() + reason[1:300].rstrip("."), "correct its Mermaid syntax")
    svg = _repair(_TODAY_MARKER.sub("", svg), source)
    return _ROOT.sub(_sized, _LABEL_BACKGROUND.sub(r"\1rgb(\2)", svg), count=1)


def faulty_line(source: str) -> int | None:
    """The line of a syntax error. mmdr gives none, so bisect on prefixes of the source."""
    failure = _render(source)[1] if len(source) <= MAX_CHARACTERS else ""
    if not failure.startswith("Diagram parse error"):
        return None
    lines = source.splitlines()

    def fails(count: int) -> bool:
        return _render("\n".join(lines[:count]) + "\n")[1] == failure

    return min(bisect_left(range(len(lines) + 1), True, key=fails), len(lines))


def _render(source: str) -> tuple[str, str]:
    """The SVG, or else why there is none."""
    import mmdr

    try:
        return mmdr.render(source).svg(), ""
    except ValueError as failure:
        return "", str(failure)
    except BaseException as failure:
        if type(failure).__name__ != "PanicException":  # Rust's, which cannot be imported.
            raise
        return "", f"the renderer failed ({failure})"


def _view_box(svg: str) -> list[float]:
    box = re.search(r'<svg\b[^>]*\sviewBox="([^"]*)"', svg)
    return [float(number) for number in box[1].split()] if box else [0, 0, 400, 150]


def _sized(root: re.Match[str]) -> str:
    """In an <img>, a width of 100% would stretch a small diagram across the page."""
    width, height = (max(1, math.ceil(length)) for length in _view_box(root[0])[2:])
    attributes = re.sub(r'\s(?:width|height|style)="[^"]*"', "", root[0][4:])
    return f'<svg width="{width}" height="{height}"{attributes}'


def on_card(svg: str, colour: str) -> str:
    """The drawing on a rounded background of this colour."""
    x, y, width, height = _view_box(svg)
    box = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
    card = f'<rect {box} rx="6" style="fill:{colour};stroke:none"/>'
    return _ROOT.sub(lambda root: root[0] + card, svg, count=1)


def with_font(svg: str, subset: Callable[[str], str]) -> str:
    """Embed the page's typeface, as an ``<img>`` can load no font.

    ``subset`` gives a WOFF file of some characters, in Base64.
    """
    text = html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", svg, flags=re.DOTALL))
    if _FONT_NAME not in svg or not text.strip():
        return svg
    source = f"url(data:font/woff;base64,{subset(''.join(sorted({*text, ' '})))})"
    # mmdr leaves room for Arial's letters, which are narrower.
    rule = f"@font-face{{font-family:{_FONT_NAME};size-adjust:93%;src:{source}}}"
    return f"{svg.rpartition('</svg>')[0]}<style>{rule}</style></svg>"


def is_dark(svg: str) -> bool:
    """Whether the drawing's text is light, and so needs a dark background."""
    fill = re.search(r"<style>#[\w-]+\{[^}]*fill:#([0-9a-fA-F])", svg)
    return bool(fill and int(fill[1], 16) >= 10)


def description(svg: str, lang: str = "en") -> str:
    """Alternative text: the author's accTitle and accDescr, else the words in the drawing."""

    def texts(pattern: str) -> list[str]:
        found = (re.sub(r"<[^>]*>", " ", text) for text in re.findall(pattern, svg, re.DOTALL))
        return list(
            dict.fromkeys(filter(None, (" ".join(html.unescape(t).split()) for t in found)))
        )

    if own := texts(r'<(?:title|desc) id="chart-[^>]*>(.*?)</(?:title|desc)>'):
        return ". ".join(text.rstrip(".") for text in own)
    words = ", ".join(texts(r"<text\b[^>]*(?<!/)>(.*?)</text>"))
    if not words:
        return translate("Diagram", lang)
    return translate("Diagram: {words}", lang, words=words[:300] + "…" * bool(words[300:]))


def _repair(svg: str, source: str) -> str:
    """Fix where mmdr differs from Mermaid: milestones, radar labels and treemap values."""
    # mmdr's CSS rule has no unit for the angle, which browsers need. Typst rejects units.
    svg = _MILESTONE_RULE.sub(".milestone{}", svg)
    svg = _MILESTONE.sub(r'\1transform="rotate(45) scale(0.8)" \2', svg)
    if wanted := _VALUE_FORMAT.search(source):
        svg = _TREEMAP_VALUE.sub(
            lambda value: f"{value[1]}{float(value[2].replace(',', '')):{wanted[1]}}<", svg
        )
    return _with_room_for_labels(svg)


def _with_room_for_labels(svg: str) -> str:
    """Widen a radar chart to fit its labels, which an ``<img>`` would clip."""
    reaches = [
        abs(float(x)) + _label_width(html.unescape(text)) for x, text in _RADAR_LABEL.findall(svg)
    ]
    if not reaches or not (box := _VIEW_BOX.search(svg)):
        return svg
    margin = max(0, round(max(reaches) - float(box[1]) / 2))
    return svg.replace(box[0], f'viewBox="{-margin} 0 {float(box[1]) + 2 * margin:g} ', 1)


def _label_width(text: str) -> float:
    """An overestimate in pixels, since the reader's font is unknown."""
    return _RADAR_FONT_PIXELS * sum(1 if east_asian_width(c) in "WF" else 0.7 for c in text)
