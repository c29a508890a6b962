"""What is fitted to a sample. Every model answers the same few questions, which `base.Model` lists."""
