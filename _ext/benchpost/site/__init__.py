"""What the site holds: posts, authors, translations, redirects, and where each link leads."""
