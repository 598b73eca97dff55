"""Hard against the solved game. `tests.benchmarks.computer oracle` tries every position."""

import random
from collections import defaultdict

import pytest

from fowlplay_protocol.duel import Fire
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer.tablebase import Tablebase
from tests.server.duel.computer import oracle

SHOTS = ["exact", "lane"]


def critical_positions(shot, each):
    """Samples wins of every length, and positions one mistake from a loss of every length."""
    rng, by_length, sample = random.Random(0), defaultdict(list), []
    for position, turns in oracle.solve(shot).items():
        if turns % 2:
            by_length[turns].append(position)
    for won in by_length.values():
        for position in rng.sample(won, min(each, len(won))):
            sample += [position, *oracle.predecessors(position)[:2]]
    return [position for position in sample if oracle.matters(position, shot)]


def faults(level, shot, sample, hits_taken=0, **budget):
    found = {}
    for seed, position in enumerate(sample):
        game = oracle.game_at(position, shot)
        game.enemy.hits_taken = hits_taken
        action = choose(game.save(), level, seed, **budget)
        if fault := oracle.fault(position, shot, action):
            found[position] = fault
    return found


@pytest.mark.parametrize(("shot", "percent", "longest"), [("exact", 1.3, 9), ("lane", 3.7, 11)])
def test_few_positions_force_a_hit(shot, percent, longest):
    wins = [turns for turns in oracle.solve(shot).values() if turns % 2]
    assert (round(100 * len(wins) / (400 * 396), 1), max(wins)) == (percent, longest)


@pytest.mark.parametrize("shot", SHOTS)
def test_the_oracle_plays_by_the_real_rules(shot):
    for position in critical_positions(shot, 10):
        game, reached, hits = oracle.game_at(position, shot), set(), False
        for action in game.legal_actions():
            after = game.copy()
            after.play(action)
            reached.add(oracle.position_of(after))
            hits |= action == Fire() and after.quiet_turns == 0
        assert reached == oracle.successors(position)
        assert hits == (oracle.solve(shot).get(position) == 1)


@pytest.mark.parametrize("shot", SHOTS)
def test_hard_is_faultless_even_with_no_time_to_search(shot):
    assert faults("hard", shot, critical_positions(shot, 25), seconds=0) == {}


@pytest.mark.parametrize("shot", SHOTS)
def test_hards_plans_cause_no_fault(shot):
    assert faults("hard", shot, critical_positions(shot, 1), positions=1_000) == {}


@pytest.mark.parametrize("shot", SHOTS)
def test_the_tablebase_agrees_with_the_oracle(shot):
    table, placements = Tablebase(shot), list(enumerate(oracle.PLACEMENTS))
    won = {(a, b) for i, a in placements for j, b in placements if (i, j) in table.won}
    assert won == {position for position, turns in oracle.solve(shot).items() if turns % 2}


def test_easy_commits_every_fault_once_the_fight_has_begun():
    found = faults("easy", "lane", critical_positions("lane", 10), hits_taken=1)
    assert len(set(found.values())) == 3
