"""The generators that are compared, and the sites that they build."""

from __future__ import annotations

import compileall
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

from benchmarks.measure import Usage, measure
from benchmarks.pictures import illustrate

ROOT = Path(__file__).parent.parent
WORK = ROOT / "_build" / "bench"
BENCHPOST, MKDOCS, SPHINX, HUGO = "Benchpost", "Material for MkDocs", "Stock Sphinx", "Hugo"
ZENSICAL = "Zensical"
_PINS = Path(__file__).with_name("requirements.txt")


@dataclass(frozen=True)
class Tool:
    name: str
    flavour: str
    command: tuple[str, ...]
    output: str
    version: str
    is_incremental: bool = False
    preview: tuple[str, ...] = ()
    """The command that serves the site on ``{port}``, and follows edits."""


def benchpost() -> Tool:
    # pip has compiled the other tools, but leaves a package that is installed as editable.
    compileall.compile_dir(ROOT / "_ext", quiet=1)
    versions = _versions(sys.executable, "benchpost", "Sphinx")
    command = (sys.executable, "-m", "benchpost", "build")
    preview = (*command[:-1], "serve", "--port", "{port}")
    return Tool(
        BENCHPOST,
        "benchpost",
        command,
        "_build/html",
        versions,
        is_incremental=True,
        preview=preview,
    )


def mkdocs() -> Tool:
    python = _peers_python()
    command = (python, "-m", "mkdocs", "build")
    return Tool(MKDOCS, "mkdocs", command, "site", _versions(python, "mkdocs-material"))


def zensical() -> Tool:
    python = _peers_python()
    command = (str(Path(python).with_name("zensical")), "build")
    versions = _versions(python, "zensical")
    preview = (command[0], "serve", "--dev-addr", "127.0.0.1:{port}")
    return Tool(ZENSICAL, "mkdocs", command, "site", versions, is_incremental=True, preview=preview)


def stock_sphinx() -> Tool:
    python = _peers_python()
    command = (python, "-m", "sphinx", "-b", "html", "-d", "_build/doctrees", ".", "_build/html")
    versions = _versions(python, "Sphinx", "furo")
    return Tool(SPHINX, "plain", command, "_build/html", versions, is_incremental=True)


def hugo() -> Tool | None:
    if not (path := shutil.which("hugo")):
        return None
    version = " ".join(_output(path, "version").split()[:2])
    preview = (path, "server", "--bind", "127.0.0.1", "--port", "{port}")
    return Tool(HUGO, "hugo", (path,), "public", version, preview=preview)


def _peers_python() -> str:
    """The other tools live apart, so that stock Sphinx gains nothing from our dependencies."""
    venv = WORK / "venv"
    python, installed = str(venv / "bin" / "python"), venv / _PINS.name
    if not installed.is_file() or installed.read_bytes() != _PINS.read_bytes():
        print(f"Installing the other generators into {venv}", flush=True)
        measure([sys.executable, "-m", "venv", "--clear", venv], ROOT)
        measure([python, "-m", "pip", "install", "--requirement", _PINS], ROOT)
        shutil.copy(_PINS, installed)
    return python


def _versions(python: str, *packages: str) -> str:
    script = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    versions = _output(python, "-c", script, *packages).split()
    return ", ".join(map(" ".join, zip(packages, versions, strict=True)))


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Site:
    """A newly generated site. Each build is checked, so that doing less cannot pass for speed."""

    def __init__(self, tool: Tool, generator: Path, folder: Path, posts: int, tutorials: int):
        self.tool, self.folder, self.pages = tool, folder, posts + tutorials
        options = ["--posts", str(posts), "--tutorials", str(tutorials), "--flavour", tool.flavour]
        measure([sys.executable, generator, folder, *options], ROOT)
        self.posts = sorted(folder.glob("**/blogs/*.md"))
        self.post = self.posts[len(self.posts) // 2]
        self._text = self.post.read_text("utf-8")

    def edit(self) -> str:
        """Give one post a new last paragraph, and return a word that only it has."""
        word = f"edit{token_hex(6)}"
        self.post.write_text(f"{self._text}\nA paragraph with {word} in it.\n", "utf-8")
        return word

    def build(self) -> Usage:
        usage = measure(self.tool.command, self.folder)
        if len(self._written()) < self.pages:
            sys.exit(f"{self.tool.name} wrote fewer than {self.pages} pages")
        return usage

    def build_cold(self) -> Usage:
        for name in ("_build", ".cache", "resources", self.tool.output):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.build()

    def build_edited(self) -> Usage:
        word = self.edit().encode()
        usage = self.build()
        if not any(word in page.read_bytes() for page in self._written()):
            sys.exit(f"{self.tool.name} missed the edit to {self.post}")
        return usage

    def address_of_post(self) -> str:
        """The path at which the edited post is served. Each tool has its own scheme."""
        word = self.edit().encode()
        self.build()
        pages = [page for page in self._written() if word in page.read_bytes()]
        path = min(pages, key=os.path.getsize).relative_to(self.folder / self.tool.output)
        return f"/{path.as_posix()}".removesuffix("index.html")

    def build_restored(self) -> Usage:
        """As in CI: every file is new, ``_build`` comes from the cache, and one post is edited."""
        earlier = self.folder.rename(self.folder.with_suffix(".earlier"))
        shutil.copytree(earlier, self.folder, copy_function=shutil.copyfile)
        shutil.rmtree(earlier)
        return self.build_edited()

    def illustrate(self) -> None:
        illustrate(self.posts)
        self._text = self.post.read_text("utf-8")

    def print_book(self) -> Usage:
        return measure((*self.tool.command[:-1], "pdf"), self.folder)

    def _written(self) -> list[Path]:
        return list((self.folder / self.tool.output).rglob("*.html"))
