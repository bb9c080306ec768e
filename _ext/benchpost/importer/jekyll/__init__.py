"""Read a Jekyll site, with the menus and settings of its common themes."""
