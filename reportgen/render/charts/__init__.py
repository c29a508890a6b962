"""Charts, drawn by matplotlib as one inline SVG for each panel. Titles and keys are HTML, so that they wrap."""
