"""`privacy`: small groups are pooled on the way into an analysis, and all that comes out passes one filter."""
