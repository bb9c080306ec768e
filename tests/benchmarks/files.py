"""Write data files, and read them as ``:data:`` does, without a build."""

import json
from types import SimpleNamespace

from benchpost.benchmarks import loading, steps
from benchpost.benchmarks.options import Option


def load(folder, files, **options):
    """A finished table. What is neither text nor bytes is written as JSON."""
    for name, content in files.items():
        data = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    env = SimpleNamespace(
        relfn2path=lambda name: (name, folder / name), note_dependency=lambda path: None
    )
    given, heard = {name: Option(text, 99) for name, text in options.items()}, []
    table = steps.finish(loading.load(env, given), given, heard.append)
    assert not heard
    return table
