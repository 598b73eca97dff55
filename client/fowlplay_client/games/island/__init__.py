"""The island."""
