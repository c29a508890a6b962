"""What analyses produce and reports are made of. Frozen data that holds numbers, not strings."""
