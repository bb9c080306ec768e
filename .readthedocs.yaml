# https://docs.readthedocs.com/platform/stable/config-file/v2.html
version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.13"
  jobs:
    post_checkout:
      # A post with no date takes that of its first commit, which a shallow clone lacks.
      - git fetch --unshallow || true
    build:
      pdf:
        - python -m benchpost pdf --strict
        # Read the Docs wants one file, with one dot in its name.
        - mkdir -p "$READTHEDOCS_OUTPUT/pdf"
        - cp _build/pdf/*.pdf "$READTHEDOCS_OUTPUT/pdf/$READTHEDOCS_PROJECT.pdf"

python:
  install:
    - requirements: requirements.txt

sphinx:
  configuration: conf.py
  fail_on_warning: true

formats:
  - pdf
