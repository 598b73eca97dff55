"""`fowlplay loadtest`, which plays many real duels on one server and reports the latency."""
