"""Links between the site's own pages and files."""
