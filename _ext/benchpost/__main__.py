"""``python -m benchpost``."""

from benchpost.cli import main

main(prog_name="benchpost")
