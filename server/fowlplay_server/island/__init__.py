"""The island's rules. They do no I/O, and are handed whatever randomness they need."""

from fowlplay_server.island.animal import Animal
from fowlplay_server.island.board import Board, random_cats
from fowlplay_server.island.rounds import generate_round
from fowlplay_server.island.walk import Island, Walker

__all__ = ["Animal", "Board", "Island", "Walker", "generate_round", "random_cats"]
