"""The chicken duel. This module exports the public names of `duel_rules`."""

from fowlplay_server.duel.breeds import BREEDS
from fowlplay_server.duel_rules.board import Board
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.duel_rules.defensive import (
    DefensiveChicken,
    FrozenChicken,
    RubberChicken,
    SpringChicken,
    WeathercockChicken,
)
from fowlplay_server.duel_rules.direction import Direction
from fowlplay_server.duel_rules.game import Game
from fowlplay_server.duel_rules.interface import IChicken
from fowlplay_server.duel_rules.offensive import (
    BuffaloChicken,
    FriedChicken,
    KungPaoChicken,
    OffensiveChicken,
    RocketChicken,
)
from fowlplay_server.duel_rules.rule_sets import RULE_SETS
from fowlplay_server.duel_rules.saved import SavedGame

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
