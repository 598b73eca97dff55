from itertools import count
from random import Random

import pytest

from fowlplay_protocol.duel import Fire, Result
from fowlplay_protocol.errors import Refusal
from fowlplay_server.computer import choose
from fowlplay_server.duel import BREEDS, Game
from tests.server.computer import sparring
from tests.server.computer.sparring import CAMPERS, CHASERS, Match, computer, first_timer
from tests.server.duel.drawing import duel, hit_points, play


@pytest.mark.parametrize("breed", BREEDS)
def test_normal_kills_a_chicken_that_stays_in_its_corner(breed):
    for number, camper in enumerate(CAMPERS):
        for seat in 0, 1:
            shot = "lane" if number == seat else "exact"
            game = sparring.duel(computer("normal"), camper, seat=seat, breed=breed, shot=shot)
            assert game.result == Result(seat, "knockout"), (camper.__name__, seat)


@pytest.mark.parametrize("chaser", CHASERS)
@pytest.mark.parametrize("level", ["easy", "normal"])
def test_duels_with_a_chaser_end_in_a_knock_out(level, chaser):
    any_breed = Match(computer(level), chaser, 9)
    plain = Match(computer(level), chaser, 2, breeds=["plain"], seed=100)
    for match in any_breed, plain:
        assert match.knockouts >= 0.8
        assert match.median_rounds < 60
        assert match.stalled_after_one_hit == 0


def test_a_first_time_player_beats_easy_more_often_than_not():
    assert Match(computer("easy"), first_timer, 18).lost > 0.5


def test_normal_beats_easy():
    assert Match(computer("normal"), computer("easy"), 9, mirror=True).won >= 0.75


def test_hard_beats_normal_even_on_a_sliver_of_its_time():
    match = Match(computer("hard", positions=300), computer("normal"), 6, mirror=True)
    assert match.won > match.lost


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_it_takes_a_shot_that_wins(level):
    game = duel("A> . B<")
    game.chickens[0].hp = game.chickens[1].hp = 1
    assert choose(game.save(), level, 0) == Fire()


def test_hard_does_not_walk_into_the_line_of_fire():
    game = duel("A> . . . B<")
    game.play(computer("hard")(game, Random(0)))
    play(game, "fire")
    assert hit_points(game) == [10, 10]


def test_hard_stops_thinking_when_its_time_is_up():
    clock = count()
    assert (
        choose(Game().save(), "hard", 0, seconds=5, clock=clock.__next__) in Game().legal_actions()
    )
    assert next(clock) == 6


def test_the_seed_decides_and_nothing_else():
    def line(seed):
        return sparring.duel(computer("easy"), computer("normal"), seed=seed).save()

    assert line(1) == line(1) != line(2)


def test_there_is_nothing_to_choose_after_the_end():
    game = Game()
    play(game, "fire " * 60)
    with pytest.raises(Refusal, match="over"):
        choose(game.save(), "easy", 0)
