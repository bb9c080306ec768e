"""From a Vega-Lite specification to SVG, in a child process that lasts for the whole build.

vl-convert is native code, and aborts its process if it cannot reserve memory. The child runs this
file, and answers each line of JSON with one: the SVG, and why there is none.
"""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache


class RendererError(Exception):
    """The renderer refused a chart, or crashed."""


def draw(spec: str) -> str:
    """The chart as SVG; raises ``RendererError``."""
    child = _child_of(os.getpid())
    assert child.stdin
    assert child.stdout
    try:
        child.stdin.write(json.dumps(spec) + "\n")
        child.stdin.flush()
        svg, failure = json.loads(child.stdout.readline())
    except (OSError, ValueError):
        _child_of.cache_clear()
        _stop(child)
        raise RendererError(f"the renderer crashed with status {child.returncode}") from None
    if failure:
        raise RendererError(failure)
    return str(svg)


@cache
def _child_of(process_id: int) -> subprocess.Popen[str]:
    """A parallel reader must not share the pipes of the process that it was forked from."""
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
    atexit.register(_stop, child)
    return child


def _stop(child: subprocess.Popen[str]) -> None:
    child.kill()
    child.wait()
    for stream in filter(None, (child.stdin, child.stdout)):
        with suppress(OSError):
            stream.close()


def _serve() -> None:
    import vl_convert

    for line in sys.stdin:
        try:
            reply = vl_convert.vegalite_to_svg(json.loads(line), allowed_base_urls=[]), ""
        except ValueError as error:
            reply = "", " ".join(str(error).split())[:200]
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve()
