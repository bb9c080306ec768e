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
