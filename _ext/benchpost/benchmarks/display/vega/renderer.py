"""From a Vega-Lite specification to SVG."""

from __future__ import annotations

import os
import subprocess
import sys
from functools import cache


@cache
def _first_process() -> int:
    return os.getpid()


def draw(spec: str) -> str:
    if _first_process() != os.getpid():
        # vl-convert draws on a thread of its own. A parallel reader that was forked after the
        # first drawing lacks that thread, and would wait for it for ever.
        command = [sys.executable, "-P", __file__]
        drawn = subprocess.run(command, input=spec.encode(), stdout=subprocess.PIPE, check=True)
        return drawn.stdout.decode()
    import vl_convert  # Takes half a second.

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


if __name__ == "__main__":
    sys.stdout.buffer.write(draw(sys.stdin.buffer.read().decode()).encode())
