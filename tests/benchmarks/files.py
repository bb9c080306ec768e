"""Write data files, and read them as ``:data:`` does, without a build."""

import json
from functools import partial

from benchpost.benchmarks import pipeline
from benchpost.benchmarks.read import data
from tests.benchmarks.tables import options_of


def write(folder, files):
    """What is neither text nor bytes is written as JSON."""
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def load(folder, files, readers=None, **texts):
    """A finished table."""
    write(folder, files)
    read = partial(
        data.load, data.Project(folder.joinpath, readers=readers or {}, conf_folder=folder)
    )
    options, heard = options_of(**texts), []
    table = pipeline.finish(read(options), options, heard.append, read)
    assert not heard
    return table
