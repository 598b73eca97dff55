import msgspec
import pytest

from fowlplay_server.duel import (
    Game,
    RubberChicken,
    SavedGame,
)
from tests.server.duel.drawing import assert_board, hit_points


def stored(**first):
    """Only the fields that the first release required. This must load for ever."""
    chickens = [
        {"row": 1, "col": 2, "facing": "down", "hp": 4, **first},
        {"row": 0, "col": 0, "facing": "left", "hp": 7},
    ]
    return msgspec.convert({"chickens": chickens}, SavedGame)


def test_missing_fields_have_defaults():
    game = Game.restore(stored())
    assert_board(
        game,
        """
        B< . .
        .  . Av
        """,
    )
    assert (hit_points(game), game.rules, game.turn) == ([4, 7], "classic", 0)


def test_numbers_from_before_a_breed_was_tuned_are_clamped():
    chicken = Game.restore(stored(breed="rubber", hp=99, specials_left=99)).chickens[0]
    assert (chicken.hp, chicken.specials_left) == (RubberChicken.max_hp, RubberChicken.specials)


def test_an_unknown_breed_is_named():
    with pytest.raises(ValueError, match="dodo"):
        Game.restore(stored(breed="dodo"))
