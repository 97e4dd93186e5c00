"""The audit in words that a player can read."""
