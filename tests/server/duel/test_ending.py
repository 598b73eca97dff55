import pytest

from fowlplay_protocol.duel import Result
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Ended
from fowlplay_server.duel import (
    Chicken,
    FriedChicken,
    Game,
)
from tests.server.duel.drawing import duel, play


def test_the_last_hit_point_ends_the_duel():
    game = duel("A> . B<")
    assert play(game, "fire " * 19)[-1] == Ended(0, "knockout")
    assert game.result == Result(0, "knockout")
    assert game.legal_actions() == []
    with pytest.raises(Refusal, match="over"):
        play(game, "fire")


def test_thirty_rounds_without_a_hit_draw_between_equal_shares():
    game = Game(Chicken(), FriedChicken())
    play(game, "fire " * 59)
    assert (game.result, game.quiet_turns_left) == (None, 1)
    assert play(game, "fire")[-1] == Ended(None, "round_limit")


def test_the_larger_share_wins_even_with_fewer_hit_points():
    game = Game(Chicken(), FriedChicken())
    game.chickens[0].hit(1)
    play(game, "fire " * 60)
    assert game.chickens[0].hp > game.chickens[1].hp
    assert game.result == Result(1, "round_limit")


@pytest.mark.parametrize("target", ["plain", "spring"])
def test_any_hit_starts_the_count_again_even_an_absorbed_one(target):
    game = duel("A^ . B^", b=target)
    play(game, "fire " * 56 + "right fire fire")
    assert game.quiet_turns_left == 60
