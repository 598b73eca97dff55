"""The client library, which reconnects by itself. Bots and the terminal client both use it."""
