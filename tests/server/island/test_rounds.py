"""The islands that `generate_round` makes."""

import random
from collections import Counter

import pytest

from fowlplay_protocol.island import FATE_MESSAGES
from fowlplay_server.island import generate_round
from tests.server.island.drawing import walk


@pytest.fixture(scope="module")
def rounds():
    islands = [generate_round(random.Random(seed)) for seed in range(100)]
    for island in islands:
        walk(island)
    return islands


def plan(island):
    return island.board.cats, [(w.name, w.start, w.moves) for w in island.walkers]


def test_a_round_depends_only_on_its_randomness():
    first, again, other = (generate_round(random.Random(seed)) for seed in (1, 1, 2))
    assert plan(first) == plan(again) != plan(other)
    assert first.step == 0


def test_rounds_come_in_every_size_with_six_to_ten_animals_of_sixteen_moves(rounds):
    assert {island.board.size for island in rounds} == {9, 10, 11, 12}
    assert {len(island.walkers) for island in rounds} == {6, 7, 8, 9, 10}
    assert {len(walker.moves) for island in rounds for walker in island.walkers} == {16}


def test_animals_can_be_told_from_each_other_and_from_cats_and_the_bridge(rounds):
    for island in rounds:
        initials = {walker.name[0] for walker in island.walkers} - {"B", "C"}
        starts = {walker.start for walker in island.walkers}
        assert len(initials) == len(starts) == len(island.walkers)


def test_all_four_fates_occur_in_every_round_and_about_equally_often(rounds):
    for island in rounds:
        assert {walker.fate for walker in island.walkers} == set(FATE_MESSAGES)
    fates = Counter(walker.fate for island in rounds for walker in island.walkers)
    assert min(fates.values()) > 0.2 * fates.total()


def test_until_the_last_tick_fates_come_one_at_a_time(rounds):
    for island in rounds:
        ticks = [len(walker.walked) for walker in island.walkers if walker.fate != "starved"]
        assert len(set(ticks)) == len(ticks)
        assert min(ticks) >= 4


def test_no_route_turns_straight_back_even_after_its_fate(rounds):
    routes = " ".join(walker.moves for island in rounds for walker in island.walkers)
    assert [dither for dither in ("UD", "DU", "LR", "RL") if dither in routes] == []
