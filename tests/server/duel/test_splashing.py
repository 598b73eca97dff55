import pytest

from fowlplay_server.duel import BREEDS
from tests.server.duel.drawing import assert_board, duel, hit_points, play


def test_an_egg_in_the_line_of_fire_splashes_the_squares_next_to_it():
    game = duel(". . . .\nA> . o .", "kungpao", rules="eggs")
    assert_board(
        game,
        """
        .  . * .
        A> * * *
        .  . * .
        """,
    )


def test_a_splash_is_one_hit_and_spares_the_shooter_and_the_eggs():
    game = duel("A> o o B<", "rubber", rules="eggs")
    assert (0, 0) not in game.chickens[0].aim("lane")
    play(game, "fire")
    assert hit_points(game) == [game.chickens[0].max_hp, 9]
    assert_board(game, "A> o o B<")


def test_an_egg_beside_the_line_does_not_splash():
    game = duel("A> . .\n. . o", "buffalo", rules="eggs")
    assert game.chickens[0].aim("lane") == [(0, 1), (0, 2), (1, 2)]


@pytest.mark.parametrize("breed", BREEDS)
def test_a_breed_splashes_if_it_says_so(breed):
    game = duel("A> o\n. B^", breed, rules="eggs")
    play(game, "fire")
    assert (game.chickens[1].hp < 10) == ("splash" in BREEDS[breed].description)
