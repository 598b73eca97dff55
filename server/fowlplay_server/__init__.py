"""The Fowlplay server: the only authority on every game."""
