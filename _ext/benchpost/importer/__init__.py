"""Turn a Jekyll site and a folder of GitHub posts into a Benchpost site."""
