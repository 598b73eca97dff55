"""Hard against the solved game. `tests.benchmarks.computer oracle` tries every position."""

import random
from collections import defaultdict

import pytest

from fowlplay_protocol.duel import Fire
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer.forced import ForcedHits
from tests.server.duel.computer import oracle

SHOTS = ["exact", "lane"]


def telling_positions(shot, each):
    """Wins of every length, and positions that are one slip from a loss of every length."""
    dice, by_length, sample = random.Random(0), defaultdict(list), []
    for position, turns in oracle.solve(shot).items():
        if turns % 2:
            by_length[turns].append(position)
    for won in by_length.values():
        for position in dice.sample(won, min(each, len(won))):
            sample += [position, *oracle.predecessors(position)[:2]]
    return [position for position in sample if oracle.matters(position, shot)]


def faults(level, shot, sample, **budget):
    found = {}
    for seed, position in enumerate(sample):
        action = choose(oracle.game_at(position, shot).save(), level, seed, **budget)
        if fault := oracle.fault(position, shot, action):
            found[position] = fault
    return found


@pytest.mark.parametrize(("shot", "percent", "longest"), [("exact", 1.3, 9), ("lane", 3.7, 11)])
def test_few_positions_force_a_hit(shot, percent, longest):
    wins = [turns for turns in oracle.solve(shot).values() if turns % 2]
    assert (round(100 * len(wins) / (400 * 396), 1), max(wins)) == (percent, longest)


@pytest.mark.parametrize("shot", SHOTS)
def test_the_oracle_plays_by_the_real_rules(shot):
    for position in telling_positions(shot, 10):
        game, reached, hits = oracle.game_at(position, shot), set(), False
        for action in game.legal_actions():
            after = game.copy()
            after.play(action)
            reached.add(oracle.position_of(after))
            hits |= action == Fire() and after.quiet_turns == 0
        assert reached == oracle.successors(position)
        assert hits == (oracle.solve(shot).get(position) == 1)


@pytest.mark.parametrize("shot", SHOTS)
def test_hard_is_faultless_even_at_a_glance(shot):
    assert faults("hard", shot, telling_positions(shot, 25), seconds=0) == {}


@pytest.mark.parametrize("shot", SHOTS)
def test_no_plan_tempts_hard_into_a_fault(shot):
    assert faults("hard", shot, telling_positions(shot, 1), positions=1_000) == {}


@pytest.mark.parametrize("shot", SHOTS)
def test_hards_own_table_is_the_oracles(shot):
    table, poses = ForcedHits(shot), list(enumerate(oracle.POSES))
    won = {(a, b) for i, a in poses for j, b in poses if table.can_force(i, j)}
    assert won == {position for position, turns in oracle.solve(shot).items() if turns % 2}


def test_easy_commits_every_fault():
    assert len(set(faults("easy", "lane", telling_positions("lane", 10)).values())) == 3
