import pytest

from fowlplay_server.duel import (
    BREEDS,
    Chicken,
    DefensiveChicken,
    Game,
    IChicken,
    OffensiveChicken,
)
from tests.server.duel.drawing import play


def test_the_interface_cannot_be_built():
    with pytest.raises(TypeError):
        IChicken()


def test_there_are_at_least_four_breeds_in_each_family_beside_plain():
    plain, *others = BREEDS.values()
    assert plain is Chicken and issubclass(Chicken, IChicken)
    sizes = [sum(issubclass(b, f) for b in others) for f in (OffensiveChicken, DefensiveChicken)]
    assert min(sizes) >= 4 and sum(sizes) == len(others)


@pytest.mark.parametrize("name", BREEDS)
def test_a_breed_describes_itself_briefly(name):
    info = BREEDS[name].info()
    assert info.name == name
    assert 0 < len(info.description) <= 110
    assert (info.special is None) == (info.specials == 0)


def test_a_chicken_walks_without_a_game_and_stops_at_the_edges():
    chicken = Chicken(1, 8)
    for move, square in [
        (chicken.move_up, [0, 8]),
        (chicken.move_right, [0, 9]),
        (chicken.move_down, [2, 9]),
        (chicken.move_left, [2, 7]),
    ]:
        move()
        assert chicken.get_location() == square


@pytest.mark.parametrize(
    ("direction", "square"), [(1, [-2, 0]), (2, [0, 2]), (3, [2, 0]), (4, [0, -2])]
)
def test_fire_gives_the_square_at_full_range_even_off_the_board(direction, square):
    chicken = Chicken()
    chicken.change_direction(direction)
    assert chicken.fire() == square


def test_hit_points_stop_at_zero():
    chicken = Chicken()
    chicken.hit(9)
    assert chicken.is_alive()
    chicken.hit(9)
    assert (chicken.hp, chicken.is_alive()) == (0, False)


def test_set_vars_clamps():
    assert [Chicken().set_vars(0, 9, var) for var in (-1, 4, 10)] == [0, 4, 9]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Chicken(10, 0), "off the board"),
        (lambda: Chicken().change_direction(5), "not a valid Direction"),
        (lambda: Chicken().hit(-1), "negative"),
        (lambda: Game(rules="chess"), "chess"),
        (lambda: Game(shot="bent"), "bent"),
        (lambda: Game(*[Chicken()] * 2), "itself"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_duel_calls_the_given_methods():
    calls = []

    class Watched(Chicken):
        def move_left(self):
            calls.append("move_left")

        def hit(self, damage):
            calls.append(damage)

    play(Game(Chicken(), Watched()), "move move")
    game = Game(Chicken(), Watched())
    game.chickens[1].square = (0, 2)
    play(game, "fire")
    assert calls == ["move_left", 1]
