"""Smoothers: weighted least squares in windows along x, fitted to many resamples at once."""
