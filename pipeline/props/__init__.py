"""Props and settlements: their arithmetic, the engine's view, nominations and the disputes file."""
