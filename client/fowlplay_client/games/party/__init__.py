"""The island party."""
