"""The Fowlplay server: the only authority on both games."""
