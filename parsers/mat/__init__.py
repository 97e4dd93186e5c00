"""Jellyfish-style text: `.mat` and `.txt`."""
