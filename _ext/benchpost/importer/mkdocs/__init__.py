"""Read a MkDocs or Zensical site, with the blog and syntax of Material for MkDocs."""
