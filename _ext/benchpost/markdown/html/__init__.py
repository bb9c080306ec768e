"""Raw HTML into Markdown tokens.

As on GitHub, the whole page is read as one HTML document, so an element may open and close in
different Markdown blocks and a browser's rules repair what is unbalanced. ``skeleton`` writes
the tokens as HTML, a WHATWG parser nests it, and ``blocks`` reads the tree back into tokens.
"""
