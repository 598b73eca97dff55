from itertools import count
from random import Random

import pytest

from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer.minds import OPENING_TURNS
from fowlplay_server.duel.ladder import RUNGS
from tests.server.duel.computer.scripted_players import (
    Match,
    computer,
    damage_from_shots,
    fumbler,
    rusher,
)

SLOW = ("rung9", "rung10")


@pytest.mark.parametrize("level", ["easy", "rung1", "rung2", "rung4"])
@pytest.mark.parametrize("person", [fumbler, computer("normal")], ids=["beginner", "normal"])
def test_a_weak_mind_loses_to_shots_and_not_to_idling(level, person):
    match = Match(person, computer(level), 6, breeds=["plain"], rules="fuse")
    assert damage_from_shots(match.games) >= 0.8


@pytest.mark.parametrize(
    "rung", [pytest.param(rung, marks=[pytest.mark.long] * (rung in SLOW)) for rung in RUNGS]
)
def test_games_vary_when_the_person_opens_the_same_way(rung):
    def squares_visited(seed):
        game, person = Game(None, BREEDS[RUNGS[rung].breed](), rules="fuse"), Random(0)
        for _ in range(6):
            game.play(rusher(game, person))
            game.play(choose(game.save(), rung, seed, positions=1))
        return tuple((row, column) for row, column, _ in game.trail[1::2])

    assert len({squares_visited(seed) for seed in range(6)}) >= 4


@pytest.mark.parametrize("rung", ["rung7", "rung10"])
def test_a_rung_searches_as_far_whatever_time_or_positions_it_is_offered(rung):
    game = Game(rules="fuse")
    game.ply = OPENING_TURNS

    def checks(**budget):  # a search looks at the clock every so many positions
        clock = count()
        choose(game.save(), rung, 0, clock=clock.__next__, **budget)
        return next(clock)

    assert checks(seconds=1_000) == checks(seconds=100_000) > checks(seconds=3)
    assert checks(positions=1) == checks(positions=100_000)


@pytest.mark.parametrize(("rung", "level"), [("rung1", "easy"), ("rung6", "normal")])
def test_under_other_rules_a_rung_plays_as_the_nearest_level(rung, level):
    def line(name):
        return Match(computer(name), rusher, 1, rules="eggs").games[0].save()

    assert line(rung) == line(level)
