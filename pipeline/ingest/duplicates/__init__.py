"""What is one match: find the copies among stored matches, and merge them."""
