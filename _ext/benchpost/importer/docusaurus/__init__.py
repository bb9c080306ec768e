"""Read a Docusaurus site."""
