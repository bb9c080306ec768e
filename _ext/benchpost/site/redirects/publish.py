"""Check the redirects on every build, and write them into the website."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.errors import NoUri
from sphinx.util.osutil import relative_uri

from benchpost.core import ledger
from benchpost.core.builders import is_website
from benchpost.core.ledger.copies import copies
from benchpost.core.pages import generated, language_of
from benchpost.core.reporting import report
from benchpost.core.settings import site_url
from benchpost.site.links.public_files import public_files
from benchpost.site.links.targets import Page, locate, uri
from benchpost.site.posts import catalogue, layout
from benchpost.site.redirects.declared import declared
from benchpost.site.redirects.page import redirect_page
from benchpost.site.redirects.plan import assign_files, last_in_chain
from benchpost.util.urls import ABSOLUTE, is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

    from benchpost.site.links.targets import Target
    from benchpost.site.redirects.plan import Redirect

_SPHINX_FILES = ("objects.inv", "searchindex.js", ".buildinfo")


def publish(app: Sphinx) -> None:
    env = app.env
    if not (declared(env).redirects or declared(env).problems):
        return
    site_files = dict(_site_files(app))
    files, clashes = assign_files(declared(env).redirects, site_files)
    problems = [*declared(env).problems, *clashes]
    links = {post.docname: post.link for post in catalogue(env).everything if post.link}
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
    post = catalogue(env).by_docname.get(docname)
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
    title = post.title if post else env.titles[docname].astext() if docname in env.titles else ""
    page = redirect_page(title or app.config.project, url, canonical, language_of(env, docname))
    ledger.write_output(app, file, page)


def _from_root(app: Sphinx, target: Target) -> str:
    if isinstance(target, Page):
        fragment = f"#{target.fragment}" if target.fragment else ""
        return app.builder.get_target_uri(target.name) + fragment
    return uri(app.builder, "index", target)
