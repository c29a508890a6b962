"""One penalised, reweighted least-squares loop for lines, categories, splines and seasons, under any link."""
