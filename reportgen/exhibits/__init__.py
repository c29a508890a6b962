"""Estimands as charts, tables and notes, for any kind of analysis to use."""
