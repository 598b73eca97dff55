import pytest

from fowlplay_client.games.island.animals import Starter, read_starter, split_moves
from fowlplay_client.session.text import read_square


@pytest.mark.parametrize("text", ["3,5", " 3 5 ", "(3, 5)", "[3,5]", "3;5"])
def test_a_square_is_read_however_it_is_typed(text):
    assert read_square(text) == (3, 5)


@pytest.mark.parametrize("text", ["", "35", "3,5,7", "3.5", "a,b", "9" * 30 + ",1"])
def test_a_square_is_never_guessed_at(text):
    with pytest.raises(ValueError, match="not a square"):
        read_square(text)


@pytest.mark.parametrize(
    ("text", "starter"),
    [
        ("Duck:1,2", Starter("Duck", 1, 2)),
        ("Old Duck 1 2", Starter("Old Duck", 1, 2)),
        ("Duck 2: (1, 2)", Starter("Duck 2", 1, 2)),
        ("Duck 2 1,2", Starter("Duck 2", 1, 2)),
        ("Duck", Starter("Duck", 0, 0)),
        ("Duck 2", Starter("Duck 2", 0, 0)),
    ],
)
def test_an_animal_is_a_name_and_perhaps_a_start(text, starter):
    assert read_starter(text) == starter


@pytest.mark.parametrize("text", ["", "Duck:", "Duck:1", "Duck,1,1", "Duck=1,1", "1,1"])
def test_a_mistyped_start_does_not_become_part_of_the_name(text):
    with pytest.raises(ValueError, match="not an animal"):
        read_starter(text)


def test_moves_follow_the_start():
    assert split_moves("Rudd 2 1,2 d d u u") == (Starter("Rudd 2", 1, 2), "d d u u")
    assert split_moves("Duck:1,2") == (Starter("Duck", 1, 2), "")
