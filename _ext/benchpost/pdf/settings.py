"""Read and check the ``benchpost_pdf_*`` settings."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.pdf.typesetting import Options
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_IMPORT = re.compile(r'^(?:(?!//).)*?\b(?:import|include)\s*"([^"]+)"')
_DEFINITION = re.compile(r"\blet\s+(?:book|chapter|paper)\b")
_MAX_TEMPLATE_MEGABYTES = 5
_USUAL_PAPERS = ("a4", "us-letter")
# As Sphinx's LaTeX builder calls them.
_OTHER_NAMES = {"letter": "us-letter", "legal": "us-legal", "b5": "iso-b5"}


def read_options(app: Sphinx) -> Options:
    """Raise ``InputError`` for an unusable template. Other bad values warn and use a default."""
    return Options(_paper(app), _template(app), _font_folders(app))


def _paper(app: Sphinx) -> str:
    written = app.config.benchpost_pdf_paper
    name = written.strip().lower().replace(" ", "-").removesuffix("paper")
    name = _OTHER_NAMES.get(name, name)
    if name in _USUAL_PAPERS or name in _papers():
        return str(name)
    remedy = did_you_mean(name, _papers(), 'use a name that Typst knows, such as "us-letter"')
    message = f"there is no paper size {json.dumps(written)}, so A4 is used"
    report(None, setting_problem(app, "benchpost_pdf_paper", message, remedy))
    return _USUAL_PAPERS[0]


@cache
def _papers() -> list[str]:
    """The paper sizes that Typst knows. It lists them only in the error for an unknown one."""
    import typst

    try:
        typst.compile(b'#set page(paper: "")', ignore_system_fonts=True)
    except typst.TypstError as error:
        return re.findall(r'"([a-z][a-z0-9-]+)"', error.message)
    return list(_USUAL_PAPERS)


@cache
def paper_size(name: str) -> tuple[float, float]:
    """The width and height, in points, of a paper that Typst knows."""
    import typst

    size = "#context [#metadata((page.width.pt(), page.height.pt()))<size>]"
    source = f'#set page(paper: "{name}")\n{size}'
    found = typst.query(source.encode(), "<size>", "value", one=True, ignore_system_fonts=True)
    width, height = json.loads(found)
    return width, height


def _template(app: Sphinx) -> Path | None:
    if not (name := app.config.benchpost_pdf_template):
        return None
    path = Path(app.confdir, name).resolve()
    if not path.is_file():
        message, remedy = f"there is no template {name}", "give its path from conf.py's folder"
        raise InputError(setting_problem(app, "benchpost_pdf_template", message, remedy))
    if not any(map(_DEFINITION.search, template_files(path).values())):
        message = "the template defines none of the functions book, chapter and paper"
        raise InputError(Problem(Kind.PDF, message, "start from the built-in template", 1, path))
    return path


def _font_folders(app: Sphinx) -> tuple[Path, ...]:
    folders = []
    for name in app.config.benchpost_pdf_font_dirs:
        if (path := Path(app.confdir, name).resolve()).is_dir():
            folders.append(path)
        else:
            message, remedy = f"there is no folder {name}", "give its path from conf.py's folder"
            report(None, setting_problem(app, "benchpost_pdf_font_dirs", message, remedy))
    return tuple(folders)


def template_files(template: Path) -> dict[Path, str]:
    """The text of a template and of the files that it imports.

    Raises ``InputError`` for a package, which Typst would download.
    """
    texts: dict[Path, str] = {}
    waiting = [template]
    while waiting:
        if (path := waiting.pop()) in texts or not path.is_file():
            continue
        texts[path] = files.read_text(path, _MAX_TEMPLATE_MEGABYTES)
        for number, line in enumerate(texts[path].split("\n"), 1):
            if match := _IMPORT.match(line):
                if match[1].startswith("@preview/"):
                    message = f"the package {match[1]} would be downloaded"
                    remedy = "copy its files beside the template and import those"
                    raise InputError(Problem(Kind.PDF, message, remedy, number, path))
                waiting.append((path.parent / match[1]).resolve())
    return texts
