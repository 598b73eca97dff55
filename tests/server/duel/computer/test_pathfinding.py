"""The move tables and routes agree with the real rules."""

import pytest

from fowlplay_server.duel import BREEDS, Chicken, Game
from fowlplay_server.duel.computer.move_table import PLACEMENTS, SQUARE, MoveTable, placement_of
from fowlplay_server.duel.computer.pathfinding import turns_to_line_up


@pytest.mark.parametrize("breed", BREEDS.values())
def test_the_tables_move_and_aim_as_the_classes_do(breed):
    game, table = Game(breed()), MoveTable(breed, "classic", "exact")
    chicken, enemy = game.chickens
    enemy.square = (4, 5)
    for placement, (chicken.square, chicken.facing) in enumerate(PLACEMENTS):
        assert (placement_of(chicken), chicken.aim()) == (placement, table.aim[placement])
        chicken.advance()
        assert placement_of(chicken) == table.move(placement, enemy.square)


@pytest.mark.parametrize("breed", BREEDS.values())
def test_no_square_is_safe_from_any_breed(breed):
    # A stride of three fails this: the edges are three strides apart, so they never shorten one.
    for square in set(SQUARE) - {(0, 0)}:
        assert turns_to_line_up(breed(), square, "exact") < 30


def test_the_route_to_the_far_corner_goes_by_the_edges():
    # Five moves right, a turn, five moves down would end on the target: it stops one square short,
    # too close to shoot. So one square has to be lost against another edge or against the target.
    assert turns_to_line_up(Chicken(), (0, 8), "exact") == 3
    assert turns_to_line_up(Chicken(), (9, 9), "lane") == 10
    assert turns_to_line_up(Chicken(), (9, 9), "exact") > 10
