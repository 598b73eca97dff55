"""The chicken duel. This module exports its rules, which have no I/O, no clock and no dice."""

from fowlplay_server.duel.board import Board
from fowlplay_server.duel.breeds import BREEDS
from fowlplay_server.duel.chicken import Chicken
from fowlplay_server.duel.defensive import (
    DefensiveChicken,
    FrozenChicken,
    RubberChicken,
    SpringChicken,
    WeathercockChicken,
)
from fowlplay_server.duel.direction import Direction
from fowlplay_server.duel.game import Game
from fowlplay_server.duel.interface import IChicken
from fowlplay_server.duel.offensive import (
    BuffaloChicken,
    FriedChicken,
    KungPaoChicken,
    OffensiveChicken,
    RocketChicken,
)
from fowlplay_server.duel.rule_sets import RULE_SETS
from fowlplay_server.duel.saved import SavedGame

__all__ = [
    "BREEDS",
    "RULE_SETS",
    "Board",
    "BuffaloChicken",
    "Chicken",
    "DefensiveChicken",
    "Direction",
    "FriedChicken",
    "FrozenChicken",
    "Game",
    "IChicken",
    "KungPaoChicken",
    "OffensiveChicken",
    "RocketChicken",
    "RubberChicken",
    "SavedGame",
    "SpringChicken",
    "WeathercockChicken",
]
