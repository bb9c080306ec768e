import posixpath
from urllib.parse import unquote, urlsplit


def post(title="Title", text="Some text.", **fields):
    """The source of a post. It has a date unless that is given as None."""
    fields = {"date": "2024-01-01", **fields}
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items() if value is not None)
    return (f"---\n{lines}---\n" if lines else "") + f"# {title}\n\n{text}\n"


def texts(soup, selector):
    return [" ".join(element.get_text().split()) for element in soup.select(selector)]


def titles(build, page="blogs/index"):
    return texts(build.body(page), ".bp-card-title")


def destination(build, page, url):
    """The built file that a URL on a page leads to; it must exist."""
    here = build.app.builder.get_output_path(page).relative_to(build.out).as_posix()
    path = unquote(urlsplit(url).path)
    found = posixpath.normpath(posixpath.join(posixpath.dirname(here), path)) if path else here
    found = posixpath.normpath(f"{found}/index.html") if (build.out / found).is_dir() else found
    assert (build.out / found).is_file(), f"{url} on {page} leads nowhere"
    return found


def local_urls(soup):
    urls = (tag.get("href") or tag.get("src") or "" for tag in soup.select("a, img, link"))
    return [url for url in urls if not urlsplit(url).scheme]
