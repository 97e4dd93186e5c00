"""BGBlitz's own format."""
