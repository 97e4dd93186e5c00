"""Props and settlements in words. The player on roll is Blue, and the opponent White."""
