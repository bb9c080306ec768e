- date: 2025-09
  text: "We held a [meetup](https://example.org/m); the [slides](tutorials/start.md) are **up**"
  pinned: true
- date: 2020-09-10
  title: Version 1 is out
  link: https://example.org/v1
  tags: [release]
  authors: [maintainers]
  items:
    - {title: Getting started, link: tutorials/start.md}
    - A bare item
