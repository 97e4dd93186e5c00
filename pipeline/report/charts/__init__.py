"""Results to inline SVG. No chart holds any text that came from a file."""
