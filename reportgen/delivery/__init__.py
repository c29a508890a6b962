"""Takes what is published to its readers, once each. It reads the output folder, and makes no report."""
