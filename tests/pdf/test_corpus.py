"""DeepSpeed's posts as one book, built with no network where the system allows that."""

import shutil
import subprocess
import sys
from itertools import pairwise

from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from benchpost.pdf import contents
from tests.pdf.printed import Printed, missing_text
from tests.sites import CORPUS, needs_corpus


def without_network():
    command = ["unshare", "--map-root-user", "--net"]
    works = shutil.which("unshare") and not subprocess.run([*command, "true"]).returncode
    return command if works else []


@needs_corpus
def test_every_post_is_printed_with_all_its_text_and_pictures(site):
    for folder in ("blogs", "docs/assets"):
        shutil.copytree(CORPUS / folder, site.src / folder)
    website = site.build()
    command = [*without_network(), sys.executable, "-m", "sphinx", "-b", "pdf", "-q", "-d"]
    folders = [website.app.doctreedir, site.src, site.root / "pdf"]
    done = subprocess.run([*command, *folders], capture_output=True, text=True, check=True)
    for unwanted in ("benchpost.glyph", "benchpost.pdf", "cannot print"):
        assert unwanted not in done.stderr

    book = Printed(site.root / "pdf/test.pdf")
    posts = [entry.docname for entry in contents.chapters(website.app.env, [])]
    starts = [index for level, _, index in book.outline[1:] if level == 0]
    assert len(posts) == len(starts) >= 45
    assert book.outside_margins() == {}
    problems = {}
    for name, (first, end) in zip(posts, pairwise([*starts, len(book.pages)]), strict=True):
        html = website.body(name)
        local = [img for img in html.select("img:not(.only-dark)") if "_images/" in img["src"]]
        rasters = [img for img in local if not img["src"].endswith(".svg")]
        pages = (book.document[index] for index in range(first, end))
        printed = [image for page in pages for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
        if len(printed) < len(rasters):
            problems[name] = f"{len(printed)} of {len(rasters)} pictures"
        elif missing := missing_text(html, book, first, end - 1):
            problems[name] = missing
    assert problems == {}
