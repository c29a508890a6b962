"""What each period of a series was expected to be, from earlier periods alone."""
