"""One package per kind of analysis: its spec keys, and the blocks it makes from a dataset."""
