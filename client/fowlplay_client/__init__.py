"""The Fowlplay client."""
