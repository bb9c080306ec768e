"""``benchpost check``: every warning of a build, plus rules that a build does not apply."""
