"""Puzzles under fuse rules: win within N turns of yours and the replies to them."""

from fowlplay_server.duel.puzzles.defence import defend, least_hp
from fowlplay_server.duel.puzzles.in_duels import from_duel
from fowlplay_server.duel.puzzles.shipped import count, daily, puzzle

__all__ = ["count", "daily", "defend", "from_duel", "least_hp", "puzzle"]
