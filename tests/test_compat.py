import pytest
from sphinx.config import Config

from benchpost import compat


def test_a_setting_equal_to_its_default_still_counts_as_set():
    config = Config({"numfig": False}, {"language": "en"})
    assert compat.is_set_by_user(config, "numfig")
    assert compat.is_set_by_user(config, "language")
    assert not compat.is_set_by_user(config, "nitpicky")


def test_the_environment_knows_its_builder(site):
    app = site.build("dummy").app
    assert compat.builder_of(app.env) is app.builder


def test_doctrees_can_be_forgotten(site):
    env = site.build("dummy").app.env
    env.get_doctree("index")
    compat.limit_doctree_caches(env, 0)
    (env.doctreedir / "index.doctree").unlink()
    with pytest.raises(FileNotFoundError):
        env.get_doctree("index")


def test_links_in_an_included_file_can_be_made_relative(site):
    include = "# Home\n\n```{include} a/part.txt\n:relative-docs: b\n```\n"
    page = "---\norphan: true\n---\n# B"
    build = site.write({"index.md": include, "a/part.txt": "[B](b.md)", "a/b.md": page}).build()
    assert build.body().select_one("p a")["href"] == "a/b.html"
