"""What others may have linked or subscribed to in a built site.

``python tests/released/surface.py OUT``, on a build by release 8987a1d, printed ``surface.json``.
"""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from bs4 import BeautifulSoup

_ATOM_ID = "{http://www.w3.org/2005/Atom}id"


def surface(out):
    """Each file's path, with its anchors and redirect, or with its feed ids."""
    paths = {path.relative_to(out).as_posix(): path for path in sorted(out.rglob("*"))}
    own_affairs = (".", "_static/", "_sphinx_design_static/", "_sources/", "_images/")
    return {
        name: _names_in(path)
        for name, path in paths.items()
        if path.is_file() and not name.startswith(own_affairs)
    }


def _names_in(path):
    if path.suffix == ".html":
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        anchors = page.select("[role=main] [id], [role=main] a[name]")
        redirects = [tag["content"] for tag in page.select("meta[http-equiv=refresh]")]
        return [tag.get("id") or tag["name"] for tag in anchors] + redirects
    if path.suffix == ".xml":
        return [element.text for element in ElementTree.parse(path).iter(_ATOM_ID)]
    if path.name == "feed.json":
        return [item["id"] for item in json.loads(path.read_bytes())["items"]]
    return []


if __name__ == "__main__":
    print(json.dumps(surface(Path(sys.argv[1])), indent=1, ensure_ascii=False))
