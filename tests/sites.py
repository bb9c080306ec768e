"""Small sites that tests write, build and inspect."""

import io
import os
import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from sphinx import locale
from sphinx.application import Sphinx
from sphinx.builders.html._assets import _file_checksum_inner
from sphinx.util.console import strip_escape_sequences
from sphinx.util.docutils import docutils_namespace, patch_docutils

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("BENCHPOST_CORPUS", ROOT.parent / "shared/corpus/deepspeed"))
needs_corpus = pytest.mark.corpus


def picture(kind="PNG", size=(40, 20), colour="teal"):
    """The bytes of a plain picture."""
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, kind)
    return buffer.getvalue()


@dataclass
class Build:
    app: Sphinx
    out: Path
    log: str
    warnings: list[str]
    """One for each warning, as ``path/from/source.md:LINE: WARNING: text [type.subtype]``."""

    def text(self, path):
        return (self.out / path).read_text("utf-8")

    def page(self, name="index"):
        return BeautifulSoup(self.app.builder.get_output_path(name).read_bytes(), "html.parser")

    def body(self, name="index"):
        """The page without the theme around it."""
        return self.page(name).select_one("[role=main]")

    def doctree(self, name="index"):
        return self.app.env.get_doctree(name)

    def files(self):
        paths = (path for path in sorted(self.out.rglob("*")) if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}


class Site:
    """A source folder, at first with a home page and ``extensions = ["benchpost"]``."""

    def __init__(self, root):
        self.root = root
        self.src = root / "src"
        self.configure()
        self.write({"index.md": "# Home\n"})

    def configure(self, **settings):
        settings = {"project": "Test", "extensions": ["benchpost"], **settings}
        return self.write({"conf.py": "".join(f"{k} = {v!r}\n" for k, v in settings.items())})

    def write(self, files):
        """Write bytes as they are and text dedented; ``None`` deletes the file."""
        for name, content in files.items():
            path = self.src / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
        return self

    def build(self, builder="html", *, into="build", jobs=1, cache="doctrees", **overrides):
        """Build as ``sphinx-build`` would. A new ``into`` gives a clean build."""
        log, warnings = io.StringIO(), io.StringIO()
        out, doctrees = self.root / into / builder, self.root / into / cache
        locale.translators.clear()  # Or this build speaks the language of an earlier one.
        _file_checksum_inner.cache_clear()  # Sphinx expects each build to be a new process.
        with patch_docutils(self.src), docutils_namespace():
            app = Sphinx(
                self.src, self.src, out, doctrees, builder, overrides, log, warnings, parallel=jobs
            )
            app.build()
        text = strip_escape_sequences(warnings.getvalue()).replace(f"{self.src}{os.sep}", "")
        found = re.split(r"\n(?=(?:\S[^\n]*: )?(?:WARNING|ERROR|CRITICAL): )", text.strip())
        return Build(app, out, log.getvalue(), [warning for warning in found if warning])


class Pages:
    """Many one-page cases in one build, which is far quicker than a build for each.

    ``cases`` maps a name to Markdown. Each page may use ``a.png`` and ``b.png``.
    """

    def __init__(self, root, cases, files=(), **settings):
        self.site = Site(root).configure(suppress_warnings=["toc.not_included"], **settings)
        links = " ".join(f"[Case](<{name}.md>)" for name in cases)  # Or they would be withheld.
        self.site.write({"index.md": f"# Home\n\n{links}\n"})
        self.site.write({"a.png": picture(), "b.png": picture(colour="navy"), **dict(files)})
        self.build = self.site.write({f"{name}.md": text for name, text in cases.items()}).build()

    def __getitem__(self, name):
        body = self.build.body(name)
        for permalink in body.select("a.headerlink"):
            permalink.decompose()
        return body

    def texts(self, name, selector):
        return [" ".join(found.get_text().split()) for found in self[name].select(selector)]

    def warnings(self, name):
        """Each warning about a page, as ``(line, kind, text)``."""
        pattern = rf"{re.escape(name)}\.md:(\d*):? \w+: (.*?)(?: \[(?:benchpost\.)?([\w.]+)\])?"
        found = (re.fullmatch(pattern, warning, re.DOTALL) for warning in self.build.warnings)
        return [(int(match[1] or 0), match[3], match[2]) for match in found if match]
