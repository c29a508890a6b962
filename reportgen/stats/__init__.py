"""Arrays in, arrays out: smoothers, resampling, least squares and influence."""
