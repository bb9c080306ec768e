"""Build PDFs in tests, and read them back."""

import io
import re
import shutil
import unicodedata
from functools import cached_property
from pathlib import Path

import pdfplumber
import pypdfium2
from pypdf import PdfReader

from tests.sites import Site, picture

SITE_URL = "https://example.org/en/stable/"
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50">'
    '<rect width="200" height="50" fill="#ccddee"/><text x="10" y="30">{}</text></svg>'
)
# The built-in template's, as shares of the page.
SIDE_MARGIN, TOP_MARGIN = 0.125, 0.09


def squeezed(text):
    """Text with no regard to how it wraps."""
    return re.sub(r"[\s\u200b\ufe0e\ufe0f]+", "", unicodedata.normalize("NFKC", text))


def toctree(*names):
    return "# Home\n\n```{toctree}\n:hidden:\n" + "\n".join(names) + "\n```\n"


class Printed:
    def __init__(self, path, build=None):
        self.data = Path(path).read_bytes()
        self.build = build
        self.warnings = build.warnings if build else []
        self.reader = PdfReader(io.BytesIO(self.data))
        self.document = pypdfium2.PdfDocument(self.data)

    @cached_property
    def pages(self):
        """The text of each page, without its running head and number."""
        texts = []
        for page in self.document:
            width, height = page.get_size()
            margin = (TOP_MARGIN - 0.01) * height
            texts.append(page.get_textpage().get_text_bounded(0, margin, width, height - margin))
        # PDFium marks a hyphen that ends a line.
        return [re.sub("[\x02\ufffe]", "-", text) for text in texts]

    @cached_property
    def text(self):
        """All that follows the cover and the contents, on one line."""
        first = self.outline[1][2] if self.outline and self.outline[0][1] == "Contents" else 0
        return " ".join(" ".join(self.pages[first:]).split())

    def page_of(self, text):
        """The index of the last page that shows the text, since the contents come first."""
        return max(i for i, page in enumerate(self.pages) if squeezed(text) in squeezed(page))

    @cached_property
    def outline(self):
        """Each bookmark as (level, title, index of its page)."""
        marks = self.document.get_toc()
        return [(mark.level, mark.get_title(), mark.get_dest().get_index()) for mark in marks]

    @cached_property
    def layout(self):
        return pdfplumber.open(io.BytesIO(self.data)).pages

    def links(self, index):
        """Where each link on a page leads, by its text: to a URL, or to the index of a page."""
        page, found = self.reader.pages[index], {}
        numbers = {one.indirect_reference.idnum: i for i, one in enumerate(self.reader.pages)}
        text = self.document[index].get_textpage()
        for link in (annotation.get_object() for annotation in page.get("/Annots", ())):
            left, bottom, right, top = map(float, link["/Rect"])
            label = text.get_text_bounded(left + 1, bottom, right - 1, top).strip()
            found[label] = link["/A"]["/URI"] if "/A" in link else numbers[link["/Dest"][0].idnum]
        return found

    def colours(self, index):
        image = self.document[index].render(scale=1).to_pil().convert("RGB")
        return {colour for _, colour in image.getcolors(image.width * image.height)}

    def outside_margins(self):
        """The text that stands beyond the side margins or off the page, by index of the page."""
        found = {}
        for index, page in enumerate(self.document):
            width, height = page.get_size()
            # Punctuation may hang a little.
            side, text = SIDE_MARGIN * width - 8, page.get_textpage()
            boxes = (text.get_rect(number) for number in range(text.count_rects()))
            for box in boxes:
                if box[0] < side or box[2] > width - side or box[1] < 0 or box[3] > height:
                    found[index] = found.get(index, "") + text.get_text_bounded(*box)
        return found


def print_book(site, files=None, **overrides):
    build = site.write(files or {}).build("pdf", **overrides)
    assert not build.app.statuscode, build.warnings
    (path,) = build.out.glob("*.pdf")
    return Printed(path, build)


def sample_site(root):
    """A site with every kind of node."""
    site = Site(root)
    shutil.copytree(Path(__file__).parent / "sample", site.src, dirs_exist_ok=True)
    site.configure(
        project="Sample 1.0",
        author="The maintainers",
        html_baseurl=SITE_URL,
        extensions=["benchpost", "sphinx.ext.autodoc", "sphinx.ext.autosummary"],
    )
    return site.write(
        {
            "a.png": picture("PNG", colour=(0, 128, 128)),
            "a.gif": picture("GIF", colour=(255, 165, 0)),
            "a.webp": picture("WEBP", colour=(128, 0, 128)),
            "a.jpg": picture("JPEG", colour=(255, 0, 0)),
            "a.svg": SVG.format("Drawn words"),
        }
    )


_WEB_ONLY = "math, script, style, .headerlink, .linenos, .colon, .sd-hide-link-text, .bp-chrome"
_WEB_ONLY += (
    ", .footnote-reference, .footnote-list, .fn-bracket, .backrefs, .bp-chart > svg, .bp-tags"
)
_BLOCKS = ["p", "li", "td", "th", "dt", "pre", "caption", "summary", "label"]
_BLOCKS += [f"h{level}" for level in range(1, 7)]


def missing_text(html, printed, first_page, last_page):
    """The blocks of a web page whose text is not on those pages of the PDF."""
    text = squeezed("".join(printed.pages[first_page : last_page + 1]))
    for element in html.select(_WEB_ONLY):
        element.replace_with("\0")
    for element in html.select("img, iframe, input, abbr, .classifier"):
        element.insert_before("\0")
        element.insert_after("\0")
    for block in html.find_all(_BLOCKS):
        block.insert_before("\0")
        block.insert_after("\0")
    return [piece for piece in html.get_text().split("\0") if squeezed(piece) not in text]
