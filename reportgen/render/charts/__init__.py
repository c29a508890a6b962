"""Charts as SVG shapes under HTML labels.

The labels are set by the same engine as the rest of the page, so they wrap, take any script, and keep their size on a
phone while the shapes stretch.
"""
