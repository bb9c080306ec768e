"""Take what surrounds a sample out of its block, and keep each line where it is."""

from __future__ import annotations

import re

# A command goes on while a backslash or an open quote says so.
_SHELL = re.compile(
    r"^(?:\$|curl|cat|echo|kubectl) (?![ \t]*[:=])(?:'[^']*'|\\\n|.)*|^EOF$", re.MULTILINE
)
_EVENT_STREAM = re.compile(r"^(?:data: ?(?=[{\[])|event: .*(?=\ndata:))", re.MULTILINE)
_DIFF = re.compile(r'^(?:-[ \t"].*|\+(?=[ \t"]))', re.MULTILINE)

_AROUND = {"JSON": (_SHELL, _EVENT_STREAM, _DIFF), "TOML": (_SHELL, _DIFF), "YAML": (_SHELL,)}


def sample_in(block: str, language: str) -> str:
    for pattern in _AROUND[language]:
        block = pattern.sub(lambda match: "\n" * match[0].count("\n"), block)
    return block
