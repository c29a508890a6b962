"""Nightly statistical reports from a short YAML spec."""
