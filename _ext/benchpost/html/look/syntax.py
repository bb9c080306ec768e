"""Colours for code. Each has a contrast of 4.5 or more, on a highlighted line too."""

from __future__ import annotations

from typing import Any

from pygments.style import Style
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, Token


def _styles(
    *, plain: str, quiet: str, keyword: str, string: str, constant: str, name: str
) -> dict[Any, str]:
    # Errors stay plain: most are a "..." in a sample.
    return {
        Token: plain,
        Comment: quiet,
        Comment.Preproc: keyword,
        Keyword: keyword,
        Keyword.Constant: constant,
        Operator.Word: keyword,
        String: string,
        Number: constant,
        Name.Attribute: constant,
        Name.Builtin: constant,
        Name.Constant: constant,
        Name.Tag: constant,
        Name.Variable: constant,
        Name.Class: name,
        Name.Decorator: name,
        Name.Function: name,
        Generic.Deleted: keyword,
        Generic.Emph: "italic",
        Generic.Error: keyword,
        Generic.Heading: f"bold {constant}",
        Generic.Inserted: string,
        Generic.Output: quiet,
        Generic.Prompt: quiet,
        Generic.Strong: "bold",
        Generic.Subheading: f"bold {name}",
    }


class Light(Style):
    background_color = "#f7f7f5"
    highlight_color = "#fff3bf"
    line_number_color = "#5b6270"
    styles = _styles(
        plain="#22252c",
        quiet="#5b6270",
        keyword="#a61e4d",
        string="#0b6b3a",
        constant="#0550ae",
        name="#6639ba",
    )


class Dark(Style):
    background_color = "#1a1d24"
    highlight_color = "#33311f"
    line_number_color = "#9ea6b4"
    styles = _styles(
        plain="#dde1e8",
        quiet="#9ea6b4",
        keyword="#ff92ad",
        string="#86d9a4",
        constant="#8fbcff",
        name="#cbaeff",
    )
