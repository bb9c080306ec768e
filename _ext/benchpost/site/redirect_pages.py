"""Check the redirects on every build, and leave a page at each old address."""

from __future__ import annotations

import re
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.errors import NoUri
from sphinx.util.osutil import relative_uri

from benchpost.core import ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.inline import readable_text
from benchpost.core.ledger.copies import copies
from benchpost.core.pages import generated, language_of
from benchpost.core.reporting import report
from benchpost.core.settings import site_url
from benchpost.site.layout import layout
from benchpost.site.links.targets import Page, locate, uri
from benchpost.site.public_files import public_files
from benchpost.site.redirects import declared, read_paths
from benchpost.site.survey import survey
from benchpost.util.docnames import title_from_path
from benchpost.util.labels import translate
from benchpost.util.languages import normalise
from benchpost.util.problems import Problem
from benchpost.util.urls import ABSOLUTE, is_web_address
from benchpost.util.yamltree import Scalar

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from sphinx.application import Sphinx

    from benchpost.site.links.targets import Target
    from benchpost.site.redirects import Redirect

# A refresh drops the #fragment in some browsers, so it serves only those without JavaScript.
# The search of Read the Docs indexes only the main element, and so finds nothing here.
_PAGE = """\
<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="canonical" href="{canonical}">
<noscript><meta http-equiv="refresh" content="0; url={url}"></noscript>
</head>
<body>
<p>{notice}</p>
<div role="main" hidden><h1></h1></div>
<script>
const target = new URL(document.links[0].href);
target.search = target.search || location.search;
target.hash = location.hash || target.hash;
location.replace(target);
</script>
</body>
</html>
"""


def redirect_page(title: str, url: str, canonical: str, lang: str) -> bytes:
    """A page that sends the reader to ``url``, with the query and fragment they came with."""
    title, url, canonical, lang = map(escape, (title, url, canonical, normalise(lang)))
    notice = translate("This page has moved: {link}", lang, link=f'<a href="{url}">{title}</a>')
    return _PAGE.format(
        title=title, url=url, canonical=canonical, lang=lang, notice=notice
    ).encode()


_SPHINX_FOLDERS = frozenset(
    {"_static", "_images", "_search", "_sources", "_downloads", ".doctrees"}
)


def assign_files(
    redirects: Iterable[Redirect], site_files: Mapping[str, str]
) -> tuple[dict[str, Redirect], list[Problem]]:
    """The redirect to write in each file, and the clashes.

    ``site_files`` has the site's other files, each with the name of the page or file it holds.
    """
    assigned: dict[str, Redirect] = {}
    owners = dict(site_files)
    folders = {folder for file in owners for folder in _folders(file)}
    problems = []
    for redirect in redirects:
        # The page's own file is no clash: a path may be old under html and current under dirhtml.
        files = [file for file in redirect.files if owners.get(file) != redirect.docname]
        if redirect.is_feed:
            files = [file for file in files if owners.get(file) != file]  # It is still there.
        faults = (_clash(file, owners, folders, assigned) for file in files)
        if fault := next(filter(None, faults), None):
            problems.append(redirect.problem(fault, "remove it, or move what is in its way"))
            continue
        for file in files:
            assigned[file], owners[file] = redirect, redirect.docname
            folders.update(_folders(file))
    return assigned, problems


def last_in_chain(
    docname: str, links: Mapping[str, str], files: Mapping[str, Redirect], site_url: str
) -> str | None:
    """Follow link-only posts that link to each other's old paths. ``None`` means a loop."""
    seen = set()
    while docname in links:
        if docname in seen:
            return None
        seen.add(docname)
        paths, _ = read_paths(Scalar(re.split("[?#]", links[docname])[0]), site_url)
        onward = [files[file] for path in paths for file in path.files if file in files]
        if not onward or onward[0].docname not in links:
            break
        docname = onward[0].docname
    return docname


def _clash(
    file: str, owners: Mapping[str, str], folders: set[str], assigned: Mapping[str, Redirect]
) -> str:
    if file in assigned:
        return f'already redirects to "{owners[file]}"'
    if file in owners:
        return f'would replace "{owners[file]}"'
    if file in folders:
        return "is a folder of the site"
    for folder in _folders(file):
        if folder in owners:
            return f'lies inside "{folder}", which is a file'
        if folder in _SPHINX_FOLDERS:
            return f'lies inside "{folder}", which Sphinx fills'
    return ""


def _folders(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)]


_SPHINX_FILES = ("objects.inv", "searchindex.js", ".buildinfo")


def _publish(app: Sphinx) -> None:
    env = app.env
    if not (declared(env).redirects or declared(env).problems):
        return
    site_files = dict(_site_files(app))
    files, clashes = assign_files(declared(env).redirects, site_files)
    problems = [*declared(env).problems, *clashes]
    links = {post.docname: post.link for post in survey(env).posts.values() if post.link}
    by_folded_name = {file.casefold(): file for file in site_files}
    for file, redirect in files.items():
        docname = last_in_chain(redirect.docname, links, files, site_url(app.config))
        if twin := by_folded_name.get(file.casefold()):
            fault = f'and "{twin}" are one file on macOS and Windows'
            problems.append(redirect.problem(fault, "remove it, or rename the page to match"))
            paths = (app.outdir / file, app.outdir / twin)
            if all(map(Path.exists, paths)) and Path.samefile(*paths):
                continue
        if docname is None:
            problems.append(redirect.problem("leads round in a loop", "change the post's link"))
        elif is_website(app.builder) and ledger.of(env).manifest.is_foreign(file):
            fault = f"would replace {app.outdir / file}, which Benchpost did not write"
            problems.append(redirect.problem(fault, "remove one of the two"))
        elif is_website(app.builder):
            try:
                _write(app, file, redirect, docname)
            except OSError as failure:
                fault = f"cannot be written ({failure.strerror})"
                problems.append(redirect.problem(fault, "remove it, or empty the output folder"))
    for problem in dict.fromkeys(problems):
        report(env, problem)


def _site_files(app: Sphinx) -> Iterator[tuple[str, str]]:
    """Each file of the website with what it holds. Other builders check as ``html`` would."""
    builder, made = app.builder, generated(app.env)
    for name in (*app.env.found_docs, *made, "search", "genindex"):
        if is_website(app.builder) and isinstance(builder, StandaloneHTMLBuilder):
            is_file = name in made and (app.outdir / name).is_file()
            path = builder.get_output_path(name).relative_to(app.outdir)
            yield (name if is_file else path.as_posix()), name
        else:
            yield f"{name}.html", name
    yield from ((name, name) for name in (*_SPHINX_FILES, *copies(app.env), *public_files(app.env)))


def _write(app: Sphinx, file: str, redirect: Redirect, docname: str) -> None:
    env = app.env
    if redirect.is_feed:  # Feed readers follow no redirect page, so they get the feed itself.
        root = layout(env).root
        feeds = (
            [f"{root}feed.json"]
            if file.endswith(".json")
            else [f"{docname}.xml", f"{root}atom.xml"]
        )
        if feed := next((feed for feed in feeds if feed in generated(env)), ""):
            ledger.write_output(app, file, (app.outdir / feed).read_bytes())
        return
    post = survey(env).posts.get(docname)
    target = locate(env, docname, post.link) if post and post.link else Page(docname)
    try:
        address = docname if is_web_address(docname) else _from_root(app, target)
    except NoUri:  # The blog reports the dead link.
        return
    path, mark, fragment = address.partition("#")
    relative = (relative_uri(quote(file), path) or "./") + mark + fragment
    site = site_url(app.config)
    url, canonical = relative, site + address if site else relative
    if ABSOLUTE.match(address):
        url = canonical = address
    title = readable_text(env.titles[docname]) if docname in env.titles else ""
    if post and post.link:
        title = post.title or title_from_path(docname)
    page = redirect_page(title or app.config.project, url, canonical, language_of(env, docname))
    ledger.write_output(app, file, page)


def _from_root(app: Sphinx, target: Target) -> str:
    if isinstance(target, Page):
        fragment = f"#{target.fragment}" if target.fragment else ""
        return app.builder.get_target_uri(target.name) + fragment
    return uri(app.builder, "index", target)


def register(app: Sphinx) -> None:
    pipeline.WRITE_REDIRECTS.connect(app, _publish)
