"""Convert raw HTML into Markdown tokens.

As on GitHub, the whole page is read as one HTML document. An element may therefore open and close
in different Markdown blocks, and a browser's rules repair unbalanced tags.

``skeleton`` writes the tokens as HTML, ``tree`` parses that, ``blocks`` and ``inlines`` turn the
tree back into tokens, and ``rendering`` makes nodes of those that Markdown lacks.
"""
