"""How a finished table looks: its numbers, caption, chart and download."""
