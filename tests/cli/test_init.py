import pytest
from click.testing import CliRunner

from benchpost import starter
from benchpost.cli import main
from benchpost.starter import pip_url
from tests.sites import Site


def run(*arguments):
    return CliRunner().invoke(main, ["init", *map(str, arguments)], catch_exceptions=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_new_site_builds_with_no_warning(tmp_path):
    title = 'A "fast" *C++* <lib> \\ $5 $x$ @today@ 快'
    site = Site(tmp_path).write({"conf.py": None, "index.md": None})
    assert run(site.src, "--title", title).exit_code == 0
    build = site.build()
    assert build.warnings == []
    assert build.app.config.project == build.app.env.titles["index"].astext() == title
    links = {link["href"] for link in build.body().select("a")}
    assert {"blogs/first-results.html", "tutorials/getting-started.html"} <= links
    post = build.body("blogs/first-results")
    assert "sample data" in post.caption.text
    assert "speedup of 1.5" in post.text
    assert build.body("tutorials/getting-started").select("math, img.bp-drawing")
    assert CliRunner().invoke(main, ["check", str(site.src)]).exit_code == 0


def test_deleting_the_sample_post_leaves_no_dead_link(tmp_path):
    site = Site(tmp_path).write({"conf.py": None, "index.md": None})
    run(site.src)
    build = site.write({"blogs/first-results.md": None}).build()
    assert build.warnings == []
    assert CliRunner().invoke(main, ["check", str(site.src)]).exit_code == 0


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "conf.py").write_text("project = 'Mine'\n")
    (tmp_path / "requirements.txt").write_text("numpy\n")
    (tmp_path / "Makefile").symlink_to(tmp_path / "elsewhere")
    before = contents(tmp_path)
    output = run(tmp_path).output
    after = contents(tmp_path)
    assert before.items() < after.items()
    assert not (tmp_path / "elsewhere").exists()
    assert f"kept  {tmp_path / 'conf.py'}" in output
    assert 'add "benchpost" to extensions' in output
    assert 'add "benchpost[cjk] @ ' in output
    assert "wrote" not in run(tmp_path).output
    assert contents(tmp_path) == after


def test_a_site_with_a_home_page_gets_no_samples(tmp_path):
    (tmp_path / "index.rst").write_text("Home\n====\n")
    run(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        *("index.rst", "conf.py", "Makefile", "requirements.txt"),
        *(".gitignore", ".readthedocs.yaml"),
    }


@pytest.mark.parametrize("folder", [".", "docs"])
@pytest.mark.parametrize("name", [".readthedocs.yml", ".readthedocs.yaml"])
def test_an_existing_read_the_docs_file_is_named_and_gets_no_rival(tmp_path, folder, name):
    (tmp_path / ".git").mkdir()
    (tmp_path / name).write_text("version: 2\n")
    output = run(tmp_path / folder).output
    assert [*tmp_path.rglob(".readthedocs.*")] == [tmp_path / name]
    assert f"goes on reading {tmp_path / name}" in output
    assert f"- requirements: {folder}/requirements.txt".replace("./", "") in output


def test_an_existing_workflow_and_baseline_are_kept(tmp_path):
    run(tmp_path, "--github")
    assert "your own" not in run(tmp_path, "--github").output
    (tmp_path / ".github/workflows/site.yml").write_text("name: Mine\n")
    (tmp_path / "check-baseline.json").write_text('{"version": 1, "problems": []}')
    (tmp_path / "index.md").write_text("# Home\n\n[dead](gone.md)\n")
    before = contents(tmp_path)
    assert "site.yml is your own" in run(tmp_path, "--github").output
    assert contents(tmp_path) == before


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file").exit_code == 2
    result = run(tmp_path / "file" / "site")
    assert (result.exit_code, "Not a directory" in result.output) == (1, True)


def test_an_unknown_origin_never_becomes_a_name_on_an_index(tmp_path, monkeypatch):
    monkeypatch.setattr(starter, "installed_from", lambda: None)
    assert "name one in requirements.txt" in run(tmp_path).output
    assert all(line[0] == "#" for line in (tmp_path / "requirements.txt").read_text().splitlines())


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc", "requested_revision": "main"}}


@pytest.mark.parametrize(
    ("record", "url"),
    [
        ({"url": "file:///a%20b", "dir_info": {"editable": True}}, "file:///a%20b"),
        ({"url": "https://example.org/b.whl", "archive_info": {}}, "https://example.org/b.whl"),
        ({"url": "ssh://git@example.org/b", **GIT}, "git+ssh://git@example.org/b@abc"),
        ({"url": "https://token@example.org/b", **GIT}, "git+https://example.org/b@abc"),
        ({"url": "https://${T}@example.org/b", **GIT}, "git+https://${T}@example.org/b@abc"),
        (
            {"url": "file:///b", "subdirectory": "s", **GIT},
            "git+file://localhost/b@abc#subdirectory=s",
        ),
    ],
)
def test_the_requirement_names_the_origin(record, url):
    assert pip_url(record) == url
