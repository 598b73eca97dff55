"""A connection to a server that survives bad links. Bots and the terminal client both use it."""
