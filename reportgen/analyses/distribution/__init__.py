"""`kind: distribution`: quantiles, box plots and probability tables."""
