"""What a built page has lost, judged by GitHub's own parser and by nothing of Benchpost's.

A word, picture or link that cmark-gfm shows must be on the page, unless a warning names it.
"""

import re
from collections import Counter
from pathlib import PurePosixPath
from urllib.parse import unquote

import cmarkgfm
from bs4 import BeautifulSoup
from cmarkgfm.cmark import Options
from docutils import nodes

_WORD = re.compile(r"[\u3040-\ud7ff]|\d+|[^\W\d_\u3040-\ud7ff]+")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
# Text on GitHub that the manual gives a meaning, so that its words are not meant to be read.
_MARKUP = re.compile(
    r"""\[!\w+\]                            # The kind of an alert,
    | ^\s*(?:!!!|\?\?\?\+?|:::+)\ ?\w+(?:\ inline|\ end)*  # or of a box.
    | ^[\s>-]*(?:%|\+\+\+).* | \([\w-]+\)=$  # MyST's comments and labels.
    | ^\s*```+\ ?\w+                        # The language of code in an indented box.
    | (?<!\w):[a-z0-9_+-]*[a-z][a-z0-9_+-]*:(?!\w)  # An emoji.
    | \{(?::|\ ?[.#]|\ ?[\w-]+=)[^{}]*\}    # Attributes.
    | \{\{\ *(?:site|page)\.[\w.]+\ *\}\}   # A variable.
    """,
    re.VERBOSE | re.MULTILINE,
)
_FORMULA_SERVICE = "render.githubusercontent.com"


def reference(markdown):
    """The page as GitHub's parser renders it, without what GitHub adds or a browser hides."""
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough", "autolink", "tasklist"]
    html = cmarkgfm.markdown_to_html_with_extensions(
        _FRONT_MATTER.sub("", markdown), options, extensions
    )
    page = BeautifulSoup(html, "html.parser")
    for hidden in page.select("script, style, [data-footnote-ref], [data-footnote-backref]"):
        hidden.extract()
    return page


def losses(markdown, build, name):
    """What the page ``name`` lacks, and no warning of that page accounts for."""
    expected, page = reference(markdown), build.body(name)
    # GitHub draws these too, and then shows none of their source.
    diagrams = expected.select("code.language-mermaid")
    for source in diagrams[: len(page.select("img[alt^=Diagram]:not(.only-dark)"))]:
        source.extract()
    formulas = build.doctree(name).findall(lambda n: isinstance(n, nodes.math | nodes.math_block))
    tex = " ".join(formula.astext() for formula in formulas)
    lost = [*_words(expected, page, tex), *_pictures(expected, page), *_links(expected, page)]
    warned = _warned_text(markdown, name, build.warnings)
    return [item for item in lost if item not in warned]


def _warned_text(markdown, name, warnings):
    """The warnings of a page, and the very lines that they point at."""
    lines = ["", *markdown.split("\n")]
    own = filter(None, (re.match(rf"{re.escape(name)}\.\w+:(\d+).*", one) for one in warnings))
    return unquote(" ".join(one[0] + "".join(lines[int(one[1]) :][:1]) for one in own))


def _words(expected, page, tex):
    # Inside an indented box, GitHub shows a link as code, address and all.
    in_code = " ".join(code.get_text() for code in expected.select("pre"))
    addresses = " ".join(link["href"] for link in page.select("a[href]") if link["href"] in in_code)

    def lost(separator):
        wanted = Counter(_WORD.findall(_MARKUP.sub(" ", expected.get_text(separator))))
        return wanted - Counter(_WORD.findall(f"{page.get_text(separator)} {tex} {addresses}"))

    # Tags may part the same text differently, so a word must be missing however they are read.
    return list((lost(" ") & lost("")).elements())


def _pictures(expected, page):
    shown = [unquote(tag["src"]) for tag in page.select("img[src], video[src]")]
    for tag in expected.select("img[src]"):
        address = unquote(tag["src"]).strip()
        stem = PurePosixPath(re.split("[?#]", address)[0]).stem
        if (found := next((one for one in shown if stem in one), None)) is not None:
            shown.remove(found)
        elif _FORMULA_SERVICE not in address:
            yield address


def _links(expected, page):
    """A link out keeps its address. One within the site is known by its text."""
    links = page.select("a[href]")
    addresses = {unquote(link["href"]) for link in links}
    texts = {"".join(link.get_text().split()) for link in links}
    for link in expected.select("a[href]"):
        address, text = unquote(link["href"]).strip(), "".join(link.get_text().split())
        if not text and not link.img:
            continue  # Nobody could follow it.
        if not re.match(r"https?://|mailto:", address):
            is_kept = text in texts
        else:
            # GitHub runs a bare address on into the Chinese or Japanese after it.
            is_bare = address.endswith(text) and not text.isascii()
            is_kept = any(map(address.startswith, addresses)) if is_bare else address in addresses
        if not is_kept:
            yield address
