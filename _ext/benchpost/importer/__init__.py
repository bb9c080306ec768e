"""Turn a Jekyll, Hugo, Docusaurus, MkDocs or ABlog site, and posts for GitHub, into a new site.

``plan`` lists the steps, and ``output`` writes the result. Each generator is a package with one
subclass of ``generator.Generator``; the other modules know only that class.
"""
