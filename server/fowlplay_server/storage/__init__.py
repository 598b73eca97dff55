"""The log of every room, and the players."""
