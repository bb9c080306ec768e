from copy import deepcopy

import pytest
from sphinx.config import Config


@pytest.fixture(scope="module", autouse=True)
def _restore_defaults():
    """Themes and extensions change Sphinx's default lists and dicts, for the whole process."""
    defaults = [option.default for option in Config.config_values.values()]
    saved = [(one, deepcopy(one)) for one in defaults if isinstance(one, dict | list)]
    yield
    for default, earlier in saved:
        default.clear()
        (default.update if isinstance(default, dict) else default.extend)(earlier)
