"""Follow the import report's advice, with the names that it gives, and look at the built site."""

import re

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from benchpost.importer import output, plan
from tests.importer.sources import page, write
from tests.sites import Site, picture

POST = "_posts/2024-03-05-first.md"
BUILT = "blogs/2024-03-05-first"
SETTINGS = "url: https://example.org\n"
JEKYLL = {"_config.yml": SETTINGS, "index.md": page(title="Home"), POST: page(title="First")}
DOCUSAURUS = "module.exports = {url: 'https://example.org', presets: [['classic', {}]], %s};"


class Move:
    """An imported site, and its report."""

    def __init__(self, folder, files):
        planned = plan.plan_import(write(folder / "old", files))
        self.site = Site(folder / "new")
        for path in self.site.src.iterdir():
            path.unlink()
        output.write_site(planned, self.site.src)
        self.report = "\n".join(map(str, planned.notes))

    def advised(self, pattern):
        """The name or line that the advice gives."""
        match = re.search(pattern, self.report)
        assert match, self.report
        return match[1]

    def edit(self, name, before, after):
        text = (self.site.src / name).read_text()
        assert before in text
        (self.site.src / name).write_text(text.replace(before, after, 1))

    def build(self, *settings, files=()):
        self.edit("conf.py", "\nproject =", "\nhtml_theme_options = {}\nproject =")
        with (self.site.src / "conf.py").open("a") as conf:
            conf.write("\n".join(["", *settings]))
        build = self.site.write(dict(files)).build()
        assert build.warnings == []
        return build


def with_setting(tmp_path, line):
    return Move(tmp_path, JEKYLL | {"_config.yml": SETTINGS + line})


@pytest.mark.parametrize("name", ["disqus_shortname", "google_analytics", "site_verification"])
def test_a_service(tmp_path, name):
    move = with_setting(tmp_path, f"{name}: x")
    files = {move.advised(r"into (\S+\.html)"): '<meta name="provider">'}
    build = move.build(move.advised("add (.*) to conf.py"), files=files)
    assert build.page(BUILT).select("meta[name=provider]")


def test_a_style_sheet(tmp_path):
    move = with_setting(tmp_path, "custom_css: x")
    listed = move.advised(r"names in (\w+)") + ' = ["own.css"]'
    files = {move.advised(r"need to (\w+),") + "/own.css": ""}
    build = move.build(move.advised("add (.*) to conf.py"), listed, files=files)
    assert build.page(BUILT).select("link[href*='own.css']")
    assert "_static/own.css" in build.files()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("banner", "followed"),
        ("palette", {"color-brand-primary": "followed"}),
        ("social", [{"name": "Chat", "url": "https://followed.example/", "html": "Chat"}]),
    ],
)
def test_an_option_of_the_theme(tmp_path, name, value):
    move = with_setting(tmp_path, f"{name}: x")
    option = move.advised(r'("\w+") in html_theme_options')
    build = move.build(f"html_theme_options[{option}] = {value!r}")
    assert "followed" in build.text("index.html")


def test_a_hosts_redirects(tmp_path):
    move = Move(tmp_path, JEKYLL | {"netlify.toml": '[[redirects]]\nfrom = "/a/"\nto = "/"'})
    setting = move.advised(r"add their addresses to (\w+)")
    assert "refresh" in move.build(f'{setting} = {{"/a/": "index"}}').text("a/index.html")


def test_a_sibling_project_on_the_sites_own_domain(tmp_path):
    move = Move(tmp_path, JEKYLL | {POST: page("[a](https://example.org/api/x/)", title="First")})
    setting = move.advised(r"list it in (\w+)")
    [warning] = move.site.build().warnings
    assert setting in warning
    url = move.advised(r"(\S+) is no part")
    build = move.build(f"{setting} = [{url!r}]")
    assert build.body(BUILT).find("a", href="https://example.org/api/x/")


def test_a_missing_address(tmp_path):
    move = Move(tmp_path, JEKYLL | {"_config.yml": "plugins: [jekyll-feed]"})
    build = move.build(move.advised(r"set (\w+) in conf.py") + ' = "https://example.org/"')
    assert "First" in build.text("feed.xml")


def test_a_missing_logo(tmp_path):
    move = with_setting(tmp_path, "logo: gone.png")
    build = move.build(move.advised(r"set (\w+) or") + ' = "a.png"', files={"a.png": picture()})
    assert build.page().select("img[src*='a.png']")


def test_a_draft(tmp_path):
    move = Move(tmp_path, JEKYLL | {POST: page(title="First", published="false")})
    move.edit(f"{BUILT}.md", move.advised(r"remove '(\w+:)'") + " true\n", "")
    assert f"{BUILT}.html" in move.build().files()


def test_a_post_with_no_date(tmp_path):
    move = Move(tmp_path, JEKYLL | {"blogs/a/README.md": "# A\n\nText."})
    field, path = move.advised(r"add ('\w+:' to \S+)").strip("'").split("' to ")
    move.edit(path, "# A", f"---\n{field} 2020-01-02\n---\n# A")
    assert "2020-01-02" in move.build().text("blogs/atom.xml")


def test_the_news_in_a_readme(tmp_path):
    readme = "# Project\n\n## News\n\n%s- [2024/03] [Out now](https://a.example/)\n%s"
    move = Move(tmp_path, JEKYLL | {"README.md": readme % ("", "")})
    start, end = move.advised("put (<!--.*-->) around").split(" and ")
    write(move.site.src, {"README.md": readme % (f"{start}\n", f"{end}\n")})
    move.edit("news.yml", "Out now", "Out today")
    command = move.advised("run 'benchpost (.*)'").split()
    assert CliRunner().invoke(main, [*command, str(move.site.src)]).exit_code == 0
    assert "Out today" in (move.site.src / "README.md").read_text()


def test_the_html_of_a_footer(tmp_path):
    footer = "themeConfig: {footer: {links: [{html: '<b>Hosted</b>'}]}}"
    move = Move(tmp_path, {"docusaurus.config.js": DOCUSAURUS % footer, "docs/a.md": "# A"})
    option = move.advised(r'footer\'s HTML; add it to ("\w+") in html_theme_options')
    icon = {"name": "Host", "url": "https://host.example/", "html": "<b>Hosted</b>"}
    build = move.build(f"html_theme_options[{option}] = [{icon!r}]")
    assert "<b>Hosted</b>" in build.text("index.html")


def test_the_head_of_a_page(tmp_path):
    text = '# A\n\n<head><meta name="robots" content="nosnippet" /></head>\n'
    move = Move(tmp_path, {"docusaurus.config.js": DOCUSAURUS % "", "docs/a.md": text})
    outer, inner = move.advised(r"in the page's (\S+)").split(".")
    move.edit("docs/a.md", "# A", f"---\n{outer}: {{{inner}: {{robots: nosnippet}}}}\n---\n# A")
    assert move.build().page("docs/a").select("meta[name=robots][content=nosnippet]")
