"""From a smoother to a curve with honest intervals: tuning, noise, bands and gradients."""
