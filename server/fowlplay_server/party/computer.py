"""The computer's choices. It is handed the starts, which everybody sees, and nothing else.

It rehearses the round: each side in turn answers all that the other has tried so far (fictitious
play). Drawing from what was tried is then close to the best mix, and leaves little to exploit.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from fowlplay_protocol.common import Square
from fowlplay_server.party.ground import Route, routes_from

T = TypeVar("T")

_REHEARSALS = 40  # a few milliseconds, as it runs on the server's loop


class Rehearsal:
    def __init__(self, starts: Sequence[Square], rng: Random) -> None:
        self._crowds = Counter(starts)
        self._routes: dict[Square, list[Route]] = {start: [] for start in self._crowds}
        self._cats: list[tuple[Square, Square]] = []
        self._runs_over: dict[Square, int] = {}  # a bit for each animal's run that crossed it
        self._runs = 0
        routes = {start: _shuffled(routes_from(start), rng) for start in self._crowds}
        deaths = {start: [0] * len(routes[start]) for start in routes}
        for _ in range(_REHEARSALS):
            for start, counts in deaths.items():
                self._run(start, routes[start][counts.index(min(counts))])
            cats = frozenset(self._hide(rng))
            for start, counts in deaths.items():
                for index, route in enumerate(routes[start]):
                    counts[index] += not cats.isdisjoint(route.dangers)

    def route(self, start: Square, rng: Random) -> Route:
        return rng.choice(self._routes[start])

    def cats(self, rng: Random) -> tuple[Square, Square]:
        return rng.choice(self._cats)

    def _run(self, start: Square, route: Route) -> None:
        self._routes[start].append(route)
        crowd = self._crowds[start]
        for square in sorted(route.dangers):
            if square not in self._crowds:
                runs = ((1 << crowd) - 1) << self._runs
                self._runs_over[square] = self._runs_over.get(square, 0) | runs
        self._runs += crowd

    def _hide(self, rng: Random) -> tuple[Square, Square]:
        """On the busiest square, and on the one that catches most of the rest."""
        over, squares = self._runs_over, _shuffled(list(self._runs_over), rng)
        first = max(squares, key=lambda at: over[at].bit_count())
        squares.remove(first)
        self._cats.append(
            (first, max(squares, key=lambda at: (over[at] | over[first]).bit_count()))
        )
        return self._cats[-1]


def _shuffled(items: Sequence[T], rng: Random) -> list[T]:
    """So that ties fall differently each time."""
    return rng.sample(items, len(items))
