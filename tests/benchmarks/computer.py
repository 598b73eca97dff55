"""Measures the computer's play against scripts and the oracle, and its thinking time.

python -m tests.benchmarks.computer sparring|beginner|oracle|time
"""

import argparse
import random
import time
from itertools import product
from statistics import median

from fowlplay_protocol.duel import Result
from fowlplay_server.duel import BREEDS, RULE_SETS, Game
from fowlplay_server.duel.computer import choose
from fowlplay_server.duel.computer.levels import THINKING_TIME
from tests.server.duel.computer import oracle
from tests.server.duel.computer.scripted_players import (
    CAMPERS,
    CHASERS,
    Match,
    computer,
    duel,
    first_timer,
    rusher,
)
from tests.server.duel.computer.test_oracle import SHOTS, faults

SEED = 1_000  # the tests use lower ones


def sparring():
    """Plays classic rules against scripted plain chickens."""
    cases = list(product(BREEDS, CAMPERS, (0, 1), SHOTS))
    killed = sum(
        duel(computer("normal"), camper, seed=SEED + n, seat=seat, breed=breed, shot=shot).result
        == Result(seat, "knockout")
        for n, (breed, camper, seat, shot) in enumerate(cases)
    )
    print(f"normal v a chicken in its corner: {killed} of {len(cases)} knocked out")
    for level in ("easy", "normal", "hard"):
        duels = 18 if level == "hard" else 54
        for chaser in (*CHASERS, first_timer):
            match = Match(computer(level), chaser, duels, seed=SEED)
            print(
                f"{level} v {chaser.__name__}: {duels} duels, won {match.won:.0%}, "
                f"lost {match.lost:.0%}, knock-outs {match.knockouts:.0%}, "
                f"median {match.median_rounds:.0f} rounds, "
                f"{match.stalled_after_one_hit} ran out after one hit",
                flush=True,
            )


def beginners():
    """Plays easy and normal against a beginner under classic rules, and a rusher under fuse."""
    for level in ("easy", "normal"):
        rush = Match(rusher, computer(level), 200, breeds=["plain"], seed=SEED, rules="fuse")
        print(f"fuse, rusher v {level}: 200 duels, won {rush.won:.1%}")
        match = Match(computer(level), first_timer, 3240, seed=SEED)
        print(
            f"classic, {level} v first_timer: 3,240 duels, won {match.won:.0%}, "
            f"{match.round_limits:.1%} ended on the round limit",
            flush=True,
        )


def against_the_oracle():
    """Checks each position where a fault is possible without search, and a sample with search."""
    for shot in SHOTS:
        every = [position for position in oracle.positions() if oracle.matters(position, shot)]
        for sample, positions in (every, 0), (random.Random(SEED).sample(every, 500), 2_000):
            found = faults("hard", shot, sample, positions=positions)
            print(f"{shot}, --positions {positions}: {len(found)} faults in {len(sample)}")


def thinking_time():
    """Times the turns of one duel for each breed. Hard takes every 20th, in wall time."""
    for rules in RULE_SETS:
        turns = []
        for breed in BREEDS.values():
            game = Game(breed(), breed(), rules=rules)
            while not game.result:
                turns.append(game.save())
                game.play(choose(game.save(), "normal", SEED))
        for level, seconds in *product(("easy", "normal", "hard"), [THINKING_TIME]), ("hard", 0):
            timed = level == "hard" and seconds
            clock, times = time.monotonic if timed else time.process_time, []
            for saved in turns[:: 20 if timed else 1]:
                start = clock()
                choose(saved, level, SEED + 1, seconds=seconds)
                times.append(1000 * (clock() - start))
            middle, slowest = median(times), max(times)
            print(
                f"{rules}, {level}, {seconds=}: {len(times)} turns, ms {middle=:.1f} {slowest=:.0f}"
            )


if __name__ == "__main__":
    measures = {
        "sparring": sparring,
        "beginner": beginners,
        "oracle": against_the_oracle,
        "time": thinking_time,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    measures[parser.parse_args().measure]()
