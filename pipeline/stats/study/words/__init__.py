"""The study in words, beside the published results."""
