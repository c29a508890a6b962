"""A source becomes typed, checked columns, with an account of every row."""
