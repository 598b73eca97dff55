import pytest

from fowlplay_protocol.events import Fired, Hit
from tests.server.duel.drawing import assert_board, duel, hit_points, play


def test_a_shot_lands_two_squares_ahead():
    game = duel("A> . B^")
    assert play(game, "fire") == [Fired(0, [(0, 2)], hit=True), Hit(1, 1, 0, 9)]
    assert hit_points(game) == [10, 9]


@pytest.mark.parametrize(("shot", "left"), [("exact", 10), ("lane", 9)])
def test_only_a_lane_shot_hits_the_next_square(shot, left):
    game = duel("A> B<", shot=shot)
    play(game, "fire")
    assert hit_points(game) == [10, left]


def test_a_shot_past_the_edge_is_not_pulled_back():
    game = duel("B> A<")
    assert play(game, "fire") == [Fired(0, [], hit=False)]
    assert game.turn == 1


@pytest.mark.parametrize(
    ("breed", "shot", "aim"),
    [
        ("plain", "exact", "A> . * . ."),
        ("plain", "lane", "A> * * . ."),
        ("fried", "exact", "A> . * * *"),
        ("fried", "lane", "A> * * * *"),
    ],
)
def test_the_aim_shows_what_a_shot_would_hit(breed, shot, aim):
    assert_board(duel("A>", breed, shot=shot), aim)
