"""The network side: sockets, sessions, and the handlers that answer requests."""
