"""Seeds as a site publishes them, and the dice that they give."""
