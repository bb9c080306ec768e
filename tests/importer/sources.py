"""Small Jekyll sites that tests write and import."""

import shutil
from textwrap import dedent

from benchpost.importer import output, plan
from tests.sites import Site


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
    return root


def page(body="Text.", **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"---\n{lines}---\n{dedent(body).strip()}\n"


def build_import(folder, files):
    """Import some files and build the new site. Returns the plan and the build."""
    planned = plan.plan_import(write(folder / "old", files))
    site = Site(folder / "new")
    shutil.rmtree(site.src)
    output.write_site(planned, site.src)
    return planned, site.build()


class Imported:
    """The plan for importing some files."""

    def __init__(self, root, files):
        self.site = plan.plan_import(
            write(root, {"_config.yml": "", **files} if _at_root(files) else files)
        )
        self.pages = {page.dest: page for page in self.site.pages}
        self.notes = [str(note) for note in self.site.notes]
        self.settings = {}
        exec(self.site.texts["conf.py"], self.settings)

    def body(self, dest):
        return self.pages[dest].body.strip()

    def text(self, dest):
        return output.page_text(self.pages[dest])


def _at_root(files):
    return not files.keys() & {
        "docs/_config.yml",
        "mkdocs.yml",
        "docusaurus.config.js",
        "hugo.toml",
    }
