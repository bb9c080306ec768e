"""Make one of kramdown's tables into one of GitHub's.

Those need a header, a single rule under it, no row longer than it, and escaped pipes in code.
"""

from __future__ import annotations

import re

_RULE = re.compile(r"[|+: \t]*+[-=][-=|+: \t]*")


def github_table(text: str) -> str:
    """``text`` has only lines that start with a pipe. It is kept if it needs no change."""
    text = re.sub(r"`[^`\n]*`", lambda span: re.sub(r"(?<!\\)\|", r"\\|", span[0]), text)
    lines = [line.strip() for line in text.strip().split("\n")]
    # Further down, single dashes are cells that have no value.
    rules = [
        number
        for number, line in enumerate(lines)
        if _RULE.fullmatch(line) and (number < 2 or re.search("--|==|:", line))
    ]
    rows = [_cells(line) for number, line in enumerate(lines) if number not in rules]
    if not rows or (len(lines) == 1 and not lines[0].endswith("|")):
        return text
    width = max(map(len, rows))
    # Of several header rows, the first stays one. A rule at the top or bottom is only a border.
    under = next((n for n in rules if n == 1 or (n and n < len(lines) - 1)), None)
    rule = _cells(lines[under].replace("+", "|")) if under else []
    is_plain = 1 in rules and not re.search("[+=]", "".join(lines[number] for number in rules))
    if is_plain and len(rule) == len(rows[0]) == width:
        return text
    header = rows.pop(0) if rule else []
    rule = [re.sub("[^:]+", "---", cell.strip()) if "-" in cell else "---" for cell in rule]
    table = [header + [" "] * (width - len(header)), (rule + ["---"] * width)[:width], *rows]
    start = text[: text.index("|")]
    return start + f"\n{start}".join(f"|{'|'.join(row)}|" for row in table)


def _cells(line: str) -> list[str]:
    return re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line))
