"""The store of a single server: one SQLite file."""
