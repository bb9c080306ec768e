- id: benchpost-news-sync
  name: Sync the README's news
  description: Rewrite the news between the markers in README.md from the posts and news.yml.
  entry: benchpost news sync
  language: python
  pass_filenames: false
  # Deleting a post changes the news too, and pre-commit matches no deleted file.
  always_run: true
