project = "Released"
extensions = ["benchpost"]
exclude_patterns = ["README.md"]
html_baseurl = "https://example.org/project/"
