"""What a report says: the finished results, gathered from the archive and the engine."""
