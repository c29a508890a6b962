"""YAML becomes a `Spec`, or a list of located errors."""
