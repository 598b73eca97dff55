"""Measures the ladder's rivals: their order, how the weakest loses, their variety and their speed.

python -m tests.benchmarks.ladder [steps|breeds|beginner|variety|time ...] [--rungs N ...]
"""

import argparse
import time
from collections import Counter
from functools import cache
from itertools import groupby
from random import Random
from statistics import median

from fowlplay_server.duel import BREEDS, Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.ladder import RIVALS
from tests.server.duel.computer.scripted_players import (
    Match,
    computer,
    damage_from_shots,
    duel,
    fumbler,
    rusher,
)

SEED = 100_000  # tuning used seeds under 10,000
DUELS = {7: 200, 8: 120, 9: 100, 10: 100}  # fewer than `CHEAP_DUELS`, because these think long
CHEAP_DUELS = 300


def rung(number):
    return computer(f"rung{number}")


def fuse_match(player, rival, duels, seed, breed="plain"):
    return Match(player, rival, duels, breeds=[breed], seed=seed, rules="fuse")


@cache
def wins(number, breed, against, seed):
    """Returns the share that a rung wins against a plain chicken played by the rung `against`."""
    duels = DUELS.get(against + 1, CHEAP_DUELS) // (1 if breed == "plain" else 2)
    return fuse_match(rung(number), rung(against), duels, seed, breed).won


def steps(number, seed):
    if number > 1:
        won, duels = wins(number, "plain", number - 1, seed), DUELS.get(number, CHEAP_DUELS)
        yield f"wins {won:.1%} of {duels} against the rung below", 0.6 <= won <= 0.8


def breeds(number, seed):
    if number > 1:
        own, below = (wins(n, RIVALS[n - 1].breed, number - 1, seed) for n in (number, number - 1))
        yield f"as its own breed wins {own:.1%}, and the rival below {below:.1%}", own > below


def beginner(number, seed):
    for person in (fumbler, rusher) if number <= 5 else ():
        match = fuse_match(person, rung(number), CHEAP_DUELS, seed)
        shots = damage_from_shots(match.games)
        yield f"loses {match.won:.1%} to {person.__name__}, {shots:.1%} by shots", shots >= 0.6


def variety(number, seed):
    def route(rng):
        person, rival, squares = Random(0), rung(number), []
        game = Game(None, BREEDS[RIVALS[number - 1].breed](), rules="fuse")
        while game.ply < 20 and not game.result:
            game.play(rival(game, rng) if game.turn else rusher(game, person))
            squares.append(game.chickens[1].square)
        return tuple(square for square, _ in groupby(squares))  # a pause makes no new route

    routes = Counter(route(Random(seed + n)) for n in range(20))
    most = max(routes.values())
    yield f"takes {len(routes)} routes in 20 duels, and the commonest {most} times", most <= 10


def thinking_time(number, seed):
    wall, cpu = [], []

    def timed(game, rng):
        saved, began, used = game.save(), time.monotonic(), time.process_time()
        action = choose(saved, f"rung{number}", rng.getrandbits(32))
        wall.append(1000 * (time.monotonic() - began))
        cpu.append(1000 * (time.process_time() - used))
        return action

    options = {"breed": RIVALS[number - 1].breed, "rules": "fuse"}
    for n, breed in enumerate(BREEDS):
        duel(timed, computer("normal"), seed=seed + n, seat=n % 2, rival_breed=breed, **options)
    times = f"{median(wall):.0f} ms, at most {max(wall):.0f}, and at most {max(cpu):.0f} of CPU"
    yield f"takes a median {times}, in {len(wall)} turns", max(wall) < 500


if __name__ == "__main__":
    measures = {each.__name__: each for each in (steps, breeds, beginner, variety)}
    measures["time"] = thinking_time
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--rungs", nargs="+", type=int, default=range(1, len(RIVALS) + 1))
    parser.add_argument("--seed", type=int, default=SEED)
    asked = parser.parse_args()
    if unknown := set(asked.measures) - set(measures):
        parser.error(f"There is no measure called {unknown.pop()!r}.")
    for name in asked.measures:
        for number in asked.rungs:
            for words, holds in measures[name](number, asked.seed):
                print(f"{'ok  ' if holds else 'MISS'} rung {number} {words}", flush=True)
