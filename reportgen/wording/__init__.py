"""Codes and numbers become sentences. The sentences themselves are in `templates/text/`."""
