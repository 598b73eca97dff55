"""Seeded matches between levels, breeds and bots, on the real rules and with no server."""
