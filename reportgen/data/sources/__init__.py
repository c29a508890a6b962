"""Files, databases and frames become tables of raw cells."""
