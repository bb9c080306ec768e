"""Derive a title from a page's name, and recognise the pages that represent a folder."""

import posixpath
import re

READMES = ("README", "Readme", "readme")
FOLDER_PAGES = ("index", *READMES)
"""The pages that represent their folder, in order of preference."""


def is_folder_page(stem: str) -> bool:
    """Whether a file name, without its suffix, is README or index in any letter case."""
    return stem.lower() in FOLDER_PAGES


def title_from_path(docname: str) -> str:
    """``blogs/2024-01-05-fast-kernels/README`` gives "Fast kernels"."""
    parts = [part for part in docname.split("/") if not is_folder_page(part)]
    names = (re.sub(r"^\d{4}-\d\d-\d\d[-_]", "", part) for part in reversed(parts))
    name = next((n for n in names if re.search(r"[^\W\d_]", n)), posixpath.basename(docname))
    name = " ".join(re.split(r"[-_\s]+", name)).strip() or name
    return name[:1].upper() + name[1:]
