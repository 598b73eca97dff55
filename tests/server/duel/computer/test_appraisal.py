import random

import pytest

from fowlplay_protocol.duel import Fire, Move, Turn
from fowlplay_server.duel import BREEDS, RULE_SETS, Game
from fowlplay_server.duel.computer import appraise
from tests.server.duel.computer.test_packed import scramble
from tests.server.duel.drawing import duel, play


def test_it_tells_a_win_from_a_loss():
    game = duel("A> . B<")
    game.chickens[0].hp = game.chickens[1].hp = 1
    found = appraise(game, 500)
    assert (found[Fire()].outcome, found[Fire()].line) == (1, [Fire()])
    assert found[Turn("up")].outcome == -1
    assert found[Fire()].score > 100 > found[Move()].score > -100 > found[Turn("up")].score


def test_walking_into_a_shot_costs_about_a_hit_point():
    game = duel("A> . . . B<")
    found = appraise(game, 0)
    assert found[Move()].line == [Move(), Fire()]
    assert found[Fire()].score - found[Move()].score == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_each_line_can_be_played_and_does_what_it_says(rules):
    rng = random.Random(0)
    for breed in [*BREEDS.values()] * 2:
        game = scramble(Game(breed(), rng.choice([*BREEDS.values()])(), rules=rules), rng)
        before, found = game.save(), appraise(game, 1_000)
        assert (game.save(), set(found)) == (before, set(game.legal_actions()))
        assert found == appraise(game, 1_000)
        for action, appraisal in found.items():
            after = game.copy()
            for step in appraisal.line:
                after.play(step)
            assert appraisal.line[0] == action
            winner = after.result and after.result.winner
            assert appraisal.outcome == {0: 1, 1: -1, None: 0}[winner]


def test_a_finished_duel_has_nothing_to_appraise():
    game = Game()
    play(game, "fire " * 60)
    assert appraise(game, 100) == {}
