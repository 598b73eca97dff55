"""`Animal` and `Board`, used on their own."""

import random

import pytest

from fowlplay_server.island import Animal, Board, random_cats
from tests.server.island.drawing import rows


def square(animal):
    return animal.get_row(), animal.get_column()


def test_an_animal_without_a_position_starts_at_the_top_left():
    duck = Animal("Duck")
    assert (duck.get_name(), square(duck)) == ("Duck", (0, 0))


@pytest.mark.parametrize(
    ("move", "end"), [("U", (1, 5)), ("D", (3, 5)), ("L", (2, 4)), ("R", (2, 6)), ("r", (2, 6))]
)
def test_an_animal_moves_one_square(move, end):
    duck = Animal("Duck", 2, 5)
    assert duck.move(move) is True
    assert square(duck) == end


@pytest.mark.parametrize(
    ("move", "start"), [("U", (0, 3)), ("D", (11, 3)), ("L", (3, 0)), ("R", (3, 11))]
)
def test_a_step_off_the_board_returns_false_and_is_not_taken(move, start):
    duck = Animal("Duck", *start, size=12)
    assert duck.move(move) is False
    assert square(duck) == start


@pytest.mark.parametrize("move", ["X", "", "UD"])
def test_an_animal_refuses_what_is_not_one_move(move):
    with pytest.raises(ValueError, match="is not a move"):
        Animal("Duck").move(move)


@pytest.mark.parametrize("given", [Animal("Duck"), Board(3, 5, 4, 1)], ids=["animal", "board"])
def test_the_given_classes_keep_their_fields_private(given):
    assert [field for field in vars(given) if not field.startswith("_")] == []


def test_a_board_has_two_cats_and_a_bridge_at_the_end_of_its_middle_row():
    board = Board(0, 9, 7, 2, size=10)
    assert [[board.get_board_cell(r, c) for c in range(10)] for r in range(10)] == rows("""
        - - - - - - - - - C
        - - - - - - - - - -
        - - - - - - - - - -
        - - - - - - - - - -
        - - - - - - - - - -
        - - - - - - - - - B
        - - - - - - - - - -
        - - C - - - - - - -
        - - - - - - - - - -
        - - - - - - - - - -
    """)
    assert (board.size, board.cats, board.bridge) == (10, ((0, 9), (7, 2)), (5, 9))


@pytest.mark.parametrize("cell", [(-1, 0), (0, 9)])
def test_there_are_no_cells_off_the_board(cell):
    with pytest.raises(IndexError):
        Board(3, 5, 4, 1).get_board_cell(*cell)


@pytest.mark.parametrize("size", range(9, 13))
def test_random_cats_may_be_anywhere_but_on_the_bridge_or_each_other(size):
    rng = random.Random(size)
    pairs = [random_cats(size, rng) for _ in range(1200)]
    squares = {(r, c) for r in range(size) for c in range(size)}
    assert all(first != second for first, second in pairs)
    assert squares - {cat for pair in pairs for cat in pair} == {(size // 2, size - 1)}


@pytest.mark.parametrize(
    ("given", "named", "expected"),
    [
        ((), {}, ("Animal", 0, 0)),
        ((1, 2), {}, ("Animal", 1, 2)),
        ((), {"row": 1, "column": 2}, ("Animal", 1, 2)),
        (("Duck", 1, 2), {}, ("Duck", 1, 2)),
        ((), {"name": "Duck", "column": 11, "size": 12}, ("Duck", 0, 11)),
    ],
)
def test_an_animal_is_made_from_nothing_or_a_square_with_or_without_a_name(given, named, expected):
    animal = Animal(*given, **named)
    assert (animal.get_name(), animal.get_row(), animal.get_column()) == expected
