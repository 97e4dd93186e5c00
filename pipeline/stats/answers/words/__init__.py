"""The answers to a player, in the player's words."""
