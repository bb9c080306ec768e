"""What the kinds of chart are drawn with: text, scales, axes, marks and labels."""
