"""A quick, seeded version of tests/benchmarks/party.py."""

from itertools import combinations
from random import Random
from statistics import mean

import pytest

from fowlplay_server.party.layout import STARTS, deal_starts, routes_from
from tests.benchmarks.party import best_play, exploit_the_computer, pay


def test_no_two_cats_shut_an_animal_in_and_no_route_is_safe_from_them():
    for start in STARTS:
        routes = [route.dangers for route in routes_from(start)]
        for cats in combinations(frozenset().union(*routes), 2):
            assert any(route.isdisjoint(cats) for route in routes), (start, cats)
        assert all(route - set(STARTS) for route in routes), start


@pytest.mark.parametrize("players", [2, 5, 30])
def test_at_best_play_both_roles_have_to_guess_and_pay_about_the_same(players):
    bounds = best_play(players, deals=12, iterations=150, rng=Random(1))
    assert 0.3 < bounds.keeper_can_force <= bounds.animals_can_hold < 0.7
    keeper, animal = pay(players, mean(bounds))
    assert keeper == pytest.approx(animal, rel=0.15)


def test_knowing_the_computers_strategy_does_not_always_beat_it():
    rng = Random(1)
    bounds = exploit_the_computer(deal_starts(4, rng), 8, rng)
    assert 0.25 < bounds.keeper_can_force <= bounds.animals_can_hold < 0.55
