"""The page that is left at an old address."""

from __future__ import annotations

from html import escape

# A refresh drops the #fragment in some browsers, so it serves only those without JavaScript.
# The search of Read the Docs indexes only the main element, and so finds nothing here.
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="canonical" href="{canonical}">
<noscript><meta http-equiv="refresh" content="0; url={url}"></noscript>
</head>
<body>
<p>This page has moved: <a href="{url}">{title}</a></p>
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


def redirect_page(title: str, url: str, canonical: str) -> bytes:
    """A page that sends the reader to ``url``, with the query and fragment they came with."""
    return _PAGE.format(title=escape(title), url=escape(url), canonical=escape(canonical)).encode()
