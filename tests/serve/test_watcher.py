import shutil
from queue import SimpleQueue

import pytest

from benchpost.serve.watcher import Watcher, is_watched
from tests.serve.previews import PATIENCE


@pytest.mark.parametrize(
    "name", ["a.md", "news.yml", "blogs/.authors.yml", "_static/a.css", "blogs/_drafts/a.md"]
)
def test_sources_are_watched(tmp_path, name):
    assert is_watched(tmp_path / name, tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        *(".git", ".git/index", ".venv/a.py", "_build/html/a.html", "a/__pycache__/b.pyc"),
        *(".a.md.swp", "a.md~", "#a.md#", ".#a.md", "4913", "a.md___jb_tmp___", "serve.log"),
    ],
)
def test_noise_is_not(tmp_path, name):
    assert not is_watched(tmp_path / name, tmp_path)


class Watched:
    def __init__(self, root):
        self.source, self.reports = root / "src", SimpleQueue()
        (self.source / "blogs").mkdir(parents=True)
        self.watcher = Watcher(self.source, self.reports.put)

    def save(self, name, text="text"):
        """Write a file in one step, and return all that is reported up to it."""
        path, seen = (self.source / name).resolve(), set()
        path.with_name(".partial").write_text(text)
        path.with_name(".partial").replace(path)
        while path not in seen:
            seen |= self.reports.get(timeout=PATIENCE)
        return {one.name for one in seen}


@pytest.fixture
def watched(tmp_path):
    watched = Watched(tmp_path)
    watched.watcher.follow(())
    yield watched
    watched.watcher.stop()


def test_saving_by_renaming_reports_the_file_each_time(watched):
    assert watched.save("blogs/a.md", "one") == {"a.md"}
    assert watched.save("blogs/a.md", "two") == {"a.md"}


def test_the_same_content_again_is_no_change(watched):
    watched.save("blogs/a.md")
    (watched.source / "blogs/a.md").touch()
    (watched.source / "blogs").touch()
    assert watched.save("blogs/b.md") == {"b.md"}


def test_new_and_replaced_folders_are_followed(watched):
    shutil.rmtree(watched.source / "blogs")
    for name in ("blogs", "tutorials"):
        (watched.source / name).mkdir()
    watched.save("index.md")
    watched.watcher.follow(())
    assert "a.md" in watched.save("blogs/a.md")
    assert "b.md" in watched.save("tutorials/b.md")


def test_inputs_are_followed_outside_but_not_their_neighbours(watched, tmp_path):
    for name in ("results", "theme/css"):
        (tmp_path / name).mkdir(parents=True)
    watched.watcher.follow([tmp_path / "results/a.csv", tmp_path / "theme"])
    (tmp_path / "results/other.csv").write_text("")
    assert watched.save("../results/a.csv") == {"a.csv"}
    assert watched.save("../theme/css/a.css") == {"a.css"}


def test_a_new_log_matters_in_a_folder_that_a_page_lists(watched):
    watched.watcher.follow([watched.source, watched.source / "blogs"])
    (watched.source / "serve.log").write_text("")
    assert watched.save("blogs/nccl.log") == {"nccl.log"}


def test_deleting_the_build_folder_is_a_change_and_making_it_is_not(watched):
    (watched.source / "_build").mkdir()
    assert watched.save("a.md") == {"a.md"}
    (watched.source / "_build").rmdir()
    assert watched.save("b.md") == {"_build", "b.md"}


def test_a_missing_folder_and_a_repointed_link_outside_are_seen(watched, tmp_path):
    for name in ("runs/one", "runs/two"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "runs/latest").symlink_to("one")
    watched.watcher.follow([tmp_path / "runs/latest", tmp_path / "results/new/a.csv"])
    (tmp_path / "results/new").mkdir(parents=True)
    assert {path.name for path in watched.reports.get(timeout=PATIENCE)} == {"results"}
    (tmp_path / "runs/next").symlink_to("two")
    (tmp_path / "runs/next").replace(tmp_path / "runs/latest")
    assert {path.name for path in watched.reports.get(timeout=PATIENCE)} == {"two"}
    watched.watcher.follow([tmp_path / "results/new/a.csv"])
    (tmp_path / "results").rename(tmp_path / "old")
    assert {path.name for path in watched.reports.get(timeout=PATIENCE)} == {"results"}
