"""Problems, files, YAML, front matter, dates, languages and URLs. Nothing here imports Sphinx."""
