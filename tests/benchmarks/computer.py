"""Measures the computer's play and thinking time, in one process.

python -m tests.benchmarks.computer [--duels N] [--hard-duels N] [--seconds S]
"""

import argparse
import time
from itertools import product

from fowlplay_protocol.duel import Result
from fowlplay_server.computer import choose
from fowlplay_server.computer.levels import THINKING_TIME
from fowlplay_server.duel import BREEDS
from tests.server.computer.sparring import CAMPERS, CHASERS, Match, duel, first_timer

SEED = 1_000  # the tests use lower ones


class Timed:
    def __init__(self, level, seconds):
        self.seconds = seconds
        self.__name__ = level
        self.times = []

    def __call__(self, game, dice):
        start = time.process_time()
        action = choose(game.save(), self.__name__, dice.getrandbits(32), seconds=self.seconds)
        self.times.append(1000 * (time.process_time() - start))
        return action


def report(player, rival, duels, note="", **options):
    match = Match(player, rival, duels, seed=SEED, **options)
    print(
        f"{player.__name__} v {rival.__name__}{note}: {duels} duels, won {match.won:.0%}, "
        f"lost {match.lost:.0%}, knock-outs {match.knockouts:.0%}, "
        f"median {match.median_rounds:.0f} rounds, "
        f"{match.stalled_after_one_hit} ran out after one hit",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=90)
    parser.add_argument("--hard-duels", type=int, default=18)
    parser.add_argument("--seconds", type=float, default=THINKING_TIME, help="for a turn of hard")
    args = parser.parse_args()
    easy, normal, hard = levels = [
        Timed(level, args.seconds) for level in ("easy", "normal", "hard")
    ]

    cases = list(product(BREEDS, CAMPERS, (0, 1), ("exact", "lane")))
    killed = sum(
        duel(normal, camper, seed=SEED + n, seat=seat, breed=breed, shot=shot).result
        == Result(seat, "knockout")
        for n, (breed, camper, seat, shot) in enumerate(cases)
    )
    print(f"normal v a chicken in its corner: {killed} of {len(cases)} knocked out")
    for level, chaser in product((easy, normal), (*CHASERS, first_timer)):
        report(level, chaser, args.duels)
        report(level, chaser, args.duels // 3, " (plain v plain)", breeds=["plain"])
    report(normal, easy, args.duels, mirror=True)
    if args.hard_duels:
        report(hard, normal, args.hard_duels, mirror=True)
    for level in levels:
        if times := sorted(level.times):
            median, p99 = times[len(times) // 2], times[len(times) * 99 // 100]
            print(f"{level.__name__}: CPU ms a turn: {median=:.1f} {p99=:.0f} max={times[-1]:.0f}")


if __name__ == "__main__":
    main()
