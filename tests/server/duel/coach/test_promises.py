"""What every hint and every review promises, on seeded duels of all breeds and rule sets."""

import re
from itertools import product
from random import Random

import pytest

from fowlplay_protocol.duel import Fire
from fowlplay_server.duel import BREEDS, RULE_SETS, Game
from fowlplay_server.duel.coach import analysis, summary
from fowlplay_server.duel.coach.forecast import forecast_all
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.results import Transcript
from fowlplay_server.duel_rules.breeds import BUILT_IN
from tests.server.duel.drawing import duel

pytestmark = pytest.mark.parametrize("rules", RULE_SETS)
SIZES = pytest.mark.parametrize("duels", [2, pytest.param(12, marks=pytest.mark.long)])


def played(rules, seed):
    """Returns the games and the actions of a duel between two weak players."""
    rng, actions = Random(seed), []
    games = [Game(*(BREEDS[rng.choice(list(BUILT_IN))]() for _ in range(2)), rules=rules)]
    while not (game := games[-1]).result:
        is_careless = rng.random() < 0.2
        action = rng.choice(game.legal_actions()) if is_careless else choose(game.save(), "easy", 0)
        actions.append(action)
        games.append(game.after(action))
    return games, actions


@SIZES
def test_a_hint_advises_no_pointless_shot_and_hides_no_cost(rules, duels):
    games = [game for seed in range(duels) for game in played(rules, seed)[0][-2::-5][:8]]
    cornered = duel("A> o\no  o", rules=rules)
    cornered.mover.idle_warning = RULE_SETS[rules].idling
    for game in [*games, cornered]:
        advice = analysis.hint(game.save())

        after = game.after(advice.action)
        assert ("costs a hit point" in advice.why) == any(
            getattr(event, "damage", 0) and event.seat == game.turn
            for event in game.copy().play(advice.action)
        )
        if Fire() in after.legal_actions() and after.after(Fire()).mover.hp < after.enemy.hp:
            assert advice.why.endswith("Your rival can then hit you.")
        if advice.action == Fire() and after.mover.hits_taken == game.enemy.hits_taken:
            options = forecast_all(game, analysis.HINT_POSITIONS)
            miss = options.pop(Fire())
            assert all(other.score < miss.score for other in options.values() if not other.misses)
            assert advice.why.startswith("Waiting a turn")


def review(monkeypatch, games, actions, winner, reason):
    monkeypatch.setattr(analysis, "replay", lambda *_: games)
    monkeypatch.setattr(summary, "POSITIONS", 300)
    game = games[0]
    transcript = Transcript(
        rules=game.rules, shot=game.shot, numbers=game.rules, names=["Ann", "Bob"],
        breeds=[chicken.breed for chicken in game.chickens], actions=actions,
        seqs=list(range(len(actions))), winner=winner, reason=reason,
    )  # fmt: skip
    return analysis.review(transcript, [], len(actions)).summary


@SIZES
def test_the_review_of_a_lost_duel_names_a_turn_of_the_losers(rules, duels, monkeypatch):
    for seed in range(duels):
        (games, actions), rng = played(rules, seed), Random(seed)
        endings = [(len(actions), games[-1].result.winner, games[-1].result.reason)]
        for reason in "resigned", "timeout":
            endings.append((rng.randrange(len(actions)), rng.randrange(2), reason))
        for turns, winner, reason in endings:
            said = review(monkeypatch, games[: turns + 1], actions[:turns], winner, reason)

            if winner is None:
                assert said is None
                continue
            turn = int(re.search(r"turn (\d+)", said)[1])
            assert said.startswith(["Bob", "Ann"][winner])
            if "still open" in said:
                assert turn == turns + 1 and not games[turns].result
            elif "never caught up" not in said:
                assert turn <= turns and games[turn - 1].turn != winner


@pytest.mark.parametrize(
    ("reason", "how"), [("resigned", "resigned"), ("timeout", "ran out of time")]
)
def test_a_sound_position_is_not_blamed(rules, reason, how, monkeypatch):
    said = review(monkeypatch, [Game(rules=rules)], [], 1, reason)

    assert said == f"Ann {how} at turn 1, and lost only by that: the position was still open."


@pytest.mark.long
def test_no_breed_is_behind_before_a_turn_is_played(rules, monkeypatch):
    for breeds in product(BUILT_IN, repeat=2):
        game = Game(*(BREEDS[name]() for name in breeds), rules=rules)
        for winner in 0, 1:
            assert "still open" in review(monkeypatch, [game], [], winner, "resigned"), breeds
