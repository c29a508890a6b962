"""From a smoother to a fitted curve: its tuning, its controls and its noise."""
