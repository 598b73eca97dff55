"""Tournaments: a room whose children are duels, with Swiss or round-robin pairings."""
