import pytest

from fowlplay_protocol.duel import Resign, Special, Turn
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Moved, Turned
from fowlplay_server.duel import (
    Chicken,
    Game,
)
from tests.server.duel.drawing import assert_board, duel, play


def test_the_chickens_start_in_opposite_corners_and_seat_0_acts_first():
    game = Game(Chicken(4, 4), Chicken(5, 5))
    assert [(c.square, c.facing.word) for c in game.chickens] == [
        ((0, 0), "right"),
        ((9, 9), "left"),
    ]
    assert game.turn == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param("A> . . .", ". . A> .", id="two squares the way it faces"),
        pytest.param(". A<", "A< .", id="stops at the edge"),
        pytest.param("A> . B<", ". A> B<", id="never enters the enemy's square"),
        pytest.param("A> B< .", "A> B< .", id="never crosses it"),
        pytest.param("A^", "A^", id="may go nowhere"),
    ],
)
def test_a_move_uses_the_turn(before, after):
    game = duel(before)
    play(game, "move")
    assert_board(game, after)
    assert (game.ply, game.turn) == (1, 1)


def test_moves_and_turns_are_reported():
    game = Game()
    assert play(game, "move") == [Moved(0, (0, 0), (0, 2))]
    assert play(game, "up") == [Turned(1, "up")]


@pytest.mark.parametrize(
    ("action", "reason"),
    [(Turn("right"), "already face right"), (Special(), "no special"), (Resign(), "A turn is")],
)
def test_a_refused_action_says_why_and_keeps_the_turn(action, reason):
    game = Game()
    with pytest.raises(Refusal, match=reason) as refusal:
        game.play(action)
    assert refusal.value.code == Code.ILLEGAL_ACTION
    assert game.turn == 0
