from sphinx.util import logging
from sphinx.util.display import status_iterator

from benchpost.cli.progress import Progress


def test_only_a_long_step_shows_its_progress_and_what_is_left(site, capsys):
    now = 0
    progress = Progress(lambda: now)
    logging.setup(site.build("dummy").app, progress, progress)
    for step, seconds in (("copying images... ", 0.1), ("scaling pictures... ", 3)):
        for _ in status_iterator(range(10), step, length=10):
            now += seconds
    assert capsys.readouterr().out.splitlines() == [
        "Scaling pictures: 20%, about 12 s left",
        "Scaling pictures: 60%, about 10 s left",
    ]
