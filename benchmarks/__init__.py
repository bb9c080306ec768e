"""Benchpost's speed beside other tools'. ``docs/performance.md`` gives the method and results."""
