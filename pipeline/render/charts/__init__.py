"""All other charts: geometry here, and one macro in `templates/charts` that writes the SVG."""
