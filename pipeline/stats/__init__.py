"""The audit, the study and the answers to players: each has its numbers, and above them `words`."""
