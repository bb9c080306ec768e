"""What readers get of a finished table: its legend, quotes and CSV, and a terminal's report."""
