"""What is asked of any model: predictions, slopes, shape, effects and whether groups differ."""
