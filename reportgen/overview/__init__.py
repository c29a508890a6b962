"""The report that sets the values of a `for_each` side by side. It is made from their results alone."""
