"""`kind: curve`: y against one x, with its bands and gradients."""
