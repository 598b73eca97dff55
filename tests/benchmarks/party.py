"""Solves the party's rounds, to check that both roles have to guess and that they pay alike.

python -m tests.benchmarks.party [--deals N] [--iterations N] [--rounds N]

An animal cares only for its own chance, and the keeper for the sum of those chances, so a round
is a zero-sum game. Fictitious play brackets its value: each side answers all that the other has
played so far, and what a side's mix gets against the best reply to it is a bound.
"""

import argparse
from collections import Counter
from itertools import combinations
from random import Random
from statistics import mean
from typing import NamedTuple

from fowlplay_server.party.computer import MixedStrategy
from fowlplay_server.party.layout import deal_starts, routes_from
from fowlplay_server.party.round import Round
from fowlplay_server.party.scoring import ESCAPE_POINTS, meal_points

SEED = 1_000  # the tests use lower ones
DRAWS = 25  # from each of the computer's strategies


class Bounds(NamedTuple):
    """Bounds on the share of the animals that is eaten."""

    keeper_can_force: float
    animals_can_hold: float


class Payoffs:
    """What each choice would have got against all that the other side has played."""

    def __init__(self, starts):
        self.shares = {start: count / len(starts) for start, count in Counter(starts).items()}
        self.routes = {
            start: [route.dangers - set(starts) for route in routes_from(start)]
            for start in self.shares
        }
        squares = {at for routes in self.routes.values() for route in routes for at in route}
        self.meals = dict.fromkeys(combinations(sorted(squares), 2), 0.0)
        self.deaths = {start: [0] * len(routes) for start, routes in self.routes.items()}
        self._catching = {}

    def add_route(self, start, route):
        if route not in self._catching:
            self._catching[route] = [cats for cats in self.meals if not route.isdisjoint(cats)]
        for cats in self._catching[route]:
            self.meals[cats] += self.shares[start]

    def add_cats(self, cats):
        for start, routes in self.routes.items():
            for index, route in enumerate(routes):
                self.deaths[start][index] += not route.isdisjoint(cats)

    def best_cats(self):
        return max(self.meals, key=self.meals.get)

    def best_route(self, start):
        deaths = self.deaths[start]
        return self.routes[start][deaths.index(min(deaths))]

    def bounds(self, plays):
        least = sum(share * min(self.deaths[start]) for start, share in self.shares.items())
        return Bounds(least / plays, self.meals[self.best_cats()] / plays)


def solve(starts, iterations):
    payoffs = Payoffs(starts)
    for _ in range(iterations):
        for start in payoffs.shares:
            payoffs.add_route(start, payoffs.best_route(start))
        payoffs.add_cats(payoffs.best_cats())
    return payoffs.bounds(iterations)


def exploit_the_computer(starts, samples, rng):
    """Returns what the computer gets in each role against somebody who knows its habits."""
    payoffs = Payoffs(starts)
    for _ in range(samples):
        strategy = MixedStrategy(starts, rng)
        for _ in range(DRAWS):
            for start in payoffs.shares:
                payoffs.add_route(start, strategy.route(start, rng).dangers)
            payoffs.add_cats(strategy.cats(rng))
    return payoffs.bounds(samples * DRAWS)


def average(all_bounds):
    return Bounds(*map(mean, zip(*all_bounds, strict=True)))


def best_play(players, deals, iterations, rng):
    return average([solve(deal_starts(players - 1, rng), iterations) for _ in range(deals)])


def pay(players, eaten):
    """Returns a round's points for the keeper and for an animal, when that share is eaten."""
    animals = players - 1
    return eaten * animals * meal_points(animals), (1 - eaten) * ESCAPE_POINTS


def computers_pay(players, rounds, rng):
    """Returns the same as `pay`, measured in real rounds between computer players."""
    keeper, animals = [], []
    for number in range(rounds):
        round = Round.deal(number, range(players), rng)
        round.fill_in(str(rng.random()))
        island = round.island([str(seat) for seat in range(players)])
        while not island.finished:
            island.tick()
        points = round.points(island)
        keeper.append(points.pop(round.keeper))
        animals += points.values()
    return mean(keeper), mean(animals)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=40)
    parser.add_argument("--iterations", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=2000)
    flags, rng = parser.parse_args(), Random(SEED)
    print("players | eaten | meal | keeper, animal | between computers | computer exploited")
    for players in (2, 3, 4, 5, 6, 10, 30):
        low, high = bounds = best_play(players, flags.deals, flags.iterations, rng)
        deals = [deal_starts(players - 1, rng) for _ in range(flags.deals)]
        worst = average([exploit_the_computer(deal, 20, rng) for deal in deals])
        columns = [
            players,
            f"{low:.1%} to {high:.1%}",
            meal_points(players - 1),
            "{:.0f}, {:.0f}".format(*pay(players, mean(bounds))),
            "{:.0f}, {:.0f}".format(*computers_pay(players, flags.rounds, rng)),
            "{:.0%}, {:.0%}".format(*worst),
        ]
        print(*columns, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
