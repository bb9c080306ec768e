maintainers:
  name: The maintainers
  affiliation: [Example Lab, Example University]
  url: https://example.org/team
reviewers: The reviewers
