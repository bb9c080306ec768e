"""The page that is left at an old address."""

from __future__ import annotations

from html import escape

from benchpost.util.labels import translate
from benchpost.util.languages import normalise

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
