"""The computer's choices. It is handed the starts, which everybody sees, and nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random

from fowlplay_protocol.common import Square
from fowlplay_server.party.ground import Route, routes_from

_GUESSES = 8  # few enough that its cats are hard to foresee


def choose_route(start: Square, rng: Random) -> Route:
    """Picks its way in to the bridge first: most routes use the same two, and so would a keeper."""
    return rng.choice(rng.choice(_by_last_danger(start)))


def choose_cats(starts: Sequence[Square], rng: Random) -> tuple[Square, Square]:
    """Imagines a few routes that the animals might take, and catches as many as it can."""
    crossing: dict[Square, set[int]] = defaultdict(set)
    for guess in range(_GUESSES):
        for square in choose_route(rng.choice(starts), rng).squares:
            if square not in starts:
                crossing[square].add(guess)
    squares = rng.sample(sorted(crossing), len(crossing))
    return max(combinations(squares, 2), key=lambda two: len(crossing[two[0]] | crossing[two[1]]))


@cache
def _by_last_danger(start: Square) -> list[list[Route]]:
    ways: dict[Square, list[Route]] = defaultdict(list)
    for route in routes_from(start):
        ways[route.squares[-1]].append(route)
    return list(ways.values())
