"""The party's computer player. It is given only the start squares, which everybody can see.

It uses fictitious play: each side in turn picks its best reply to all that the other has picked so
far. A random draw from those picks is close to the best mixed strategy, and is hard to exploit.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from fowlplay_protocol.common import Square
from fowlplay_server.party.layout import Route, routes_from

T = TypeVar("T")

_ITERATIONS = 40  # a few milliseconds


class StandIns(NamedTuple):
    """What the computer would choose for each seat in a round."""

    cats: tuple[Square, Square]
    routes: dict[int, str]


class ChooseStandIns(NamedTuple):
    """The `WorkerJob` of a party. Each seat's choice has a random seed of its own."""

    seed: str
    keeper: int
    starts: dict[int, Square]

    def __call__(self, share: float) -> StandIns:
        strategy = MixedStrategy(list(self.starts.values()), Random(f"{self.seed}/rehearsal"))
        routes = {
            seat: strategy.route(start, Random(f"{self.seed}/{seat}")).moves
            for seat, start in self.starts.items()
        }
        return StandIns(strategy.cats(Random(f"{self.seed}/{self.keeper}")), routes)


class MixedStrategy:
    def __init__(self, starts: Sequence[Square], rng: Random) -> None:
        self._animals_at = Counter(starts)
        self._routes: dict[Square, list[Route]] = {start: [] for start in self._animals_at}
        self._cats: list[tuple[Square, Square]] = []
        self._runs_over: dict[Square, int] = {}  # a bit for each animal's run that crossed it
        self._runs = 0
        routes = {start: _shuffled(routes_from(start), rng) for start in self._animals_at}
        deaths = {start: [0] * len(routes[start]) for start in routes}
        for _ in range(_ITERATIONS):
            for start, counts in deaths.items():
                self._add_route(start, routes[start][counts.index(min(counts))])
            self._cats.append(cats := self._best_cats(rng))
            for start, counts in deaths.items():
                for index, route in enumerate(routes[start]):
                    counts[index] += not route.dangers.isdisjoint(cats)

    def route(self, start: Square, rng: Random) -> Route:
        return rng.choice(self._routes[start])

    def cats(self, rng: Random) -> tuple[Square, Square]:
        return rng.choice(self._cats)

    def _add_route(self, start: Square, route: Route) -> None:
        self._routes[start].append(route)
        animals = self._animals_at[start]
        for square in sorted(route.dangers):
            if square not in self._animals_at:
                runs = ((1 << animals) - 1) << self._runs
                self._runs_over[square] = self._runs_over.get(square, 0) | runs
        self._runs += animals

    def _best_cats(self, rng: Random) -> tuple[Square, Square]:
        """Puts one cat on the busiest square, and the other where it catches most of the rest."""
        over, squares = self._runs_over, _shuffled(list(self._runs_over), rng)
        first = max(squares, key=lambda at: over[at].bit_count())
        squares.remove(first)
        return first, max(squares, key=lambda at: (over[at] | over[first]).bit_count())


def _shuffled(items: Sequence[T], rng: Random) -> list[T]:
    """Returns a shuffled copy, so that ties are broken at random."""
    return rng.sample(items, len(items))
