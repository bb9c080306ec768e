"""Write the new site, whole or not at all."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, ClassVar

import yaml

from benchpost.importer.model import BLOG_FRONT

if TYPE_CHECKING:
    from benchpost.importer.model import ImportedPage, Site


class _Dumper(yaml.SafeDumper):
    """Quotes only what would be read as nothing, since Benchpost reads each scalar as text."""

    yaml_implicit_resolvers: ClassVar = {}  # type: ignore[misc]

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_implicit_resolver("tag:yaml.org,2002:null", re.compile("^(?:~|null|)$", re.I), None)


def as_yaml(value: object) -> str:
    """YAML with no needless quotes, aliases or line breaks."""
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10_000)


def page_text(page: ImportedPage) -> str:
    """The content of a page's new file."""
    is_itself = {f"/{page.docname}.html", f"/{page.docname}".removesuffix("index")}
    if page.dest == BLOG_FRONT:
        is_itself = {f"/{BLOG_FRONT}".removesuffix("README.md")}
    fields = dict(page.fields)
    if urls := [url for url in dict.fromkeys(page.urls) if url not in is_itself]:
        own = fields.get("redirect_from") or []
        fields["redirect_from"] = [*(own if isinstance(own, list) else [own]), *urls]
    if not fields:
        return page.body.lstrip("\n")
    if page.is_rst:
        return (
            "".join(f":{key}: {_on_one_line(value)}\n" for key, value in fields.items())
            + "\n"
            + page.body.lstrip("\n")
        )
    # The import lists mistakes and leaves them for `benchpost check`; it corrects none.
    opening = "" if page.lacks_opening_line and "title" in fields else "---\n"
    return f"{opening}{as_yaml(fields)}---\n{page.body}"


def _on_one_line(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return " ".join(text.split())


def write_site(site: Site, dest: Path) -> None:
    """Stage the site beside ``dest``, which is absent or empty, and then move it in."""
    nearest = next(folder for folder in (dest, *dest.parents) if folder.is_dir())
    with TemporaryDirectory(prefix=".benchpost-import-", dir=nearest) as scratch:
        staged = Path(scratch, "site")
        _write_files(site, staged)
        if nearest == dest:  # It may be the working folder, so it is not replaced.
            for entry in staged.iterdir():
                entry.rename(dest / entry.name)
        else:
            dest.parent.mkdir(parents=True, exist_ok=True)
            staged.rename(dest)


def _write_files(site: Site, folder: Path) -> None:
    def place(name: str) -> Path:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        return folder / name

    for asset in site.assets.values():
        shutil.copyfile(site.root / asset.source, place(asset.dest))
    for page in site.pages:
        if page.is_readable:
            place(page.dest).write_bytes(page_text(page).encode(errors="replace"))
        else:
            shutil.copyfile(site.root / page.source, place(page.dest))
    for name, content in site.binaries.items():
        place(name).write_bytes(content)
    for name, text in site.texts.items():
        place(name).write_bytes(text.encode(errors="replace"))
