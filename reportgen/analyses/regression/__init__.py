"""`kind: regression`: a linear model, its like-for-like effects, and its diagnostics."""
