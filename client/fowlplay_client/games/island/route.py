"""A route as it is drawn, in a party or on the public island. The server checks it when sent."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from typing import Self

from fowlplay_client import IslandState
from fowlplay_client.games.island.animals import OFFSETS
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.island_layout import on_board


def after(at: Square, move: str) -> Square:
    return at[0] + OFFSETS[move][0], at[1] + OFFSETS[move][1]


def distance(a: Square, b: Square) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@dataclass(frozen=True)
class Route:
    """A route that can still reach the bridge. A change that would prevent it raises ValueError."""

    state: IslandState
    start: Square
    moves: str = ""

    @property
    def trail(self) -> list[Square]:
        """The squares of the route, including its start."""
        return list(accumulate(self.moves, after, initial=self.start))

    @property
    def arrives(self) -> bool:
        return self.state.bridge in self.trail

    def steer(self, move: str) -> Self:
        """Adds a move. A move onto the route's own trail cuts the route back to that square."""
        state, trail = self.state, self.trail
        to = after(trail[-1], move)
        if to in trail:
            return self.pick(to)
        if self.arrives:
            return self
        if not on_board(to, state.size):
            raise ValueError("That way is the sea.")
        if len(trail) + distance(to, state.bridge) > state.steps:
            raise ValueError(f"That way the bridge is too far: you have {state.steps} moves.")
        return replace(self, moves=self.moves + move)

    def pick(self, at: Square | None = None) -> Self:
        """Walks on to a square, or back to one on the trail."""
        if at is None:
            return self
        if at in self.trail:
            return replace(self, moves=self.moves[: self.trail.index(at)])
        plan = self
        while (here := plan.trail[-1]) != at and not plan.arrives:
            ways = sorted("RUDL", key=lambda move: distance(after(here, move), at))
            plan = plan.steer(ways[0])
        return plan

    def undo(self) -> Self:
        return replace(self, moves=self.moves[:-1])

    def finish(self) -> Self:
        """Takes a route that has been begun straight on to the bridge."""
        return self.pick(self.state.bridge) if self.moves else self


def route_of(animal: AnimalState, state: IslandState) -> Route:
    """Returns the route that an animal has walked so far, without a step into the sea."""
    moves = animal.walked[:-1] if animal.fate == "drowned" else animal.walked
    way_back = moves.translate(str.maketrans("UDLR", "DURL"))
    return Route(state, reduce(after, way_back, (animal.row, animal.col)), moves)
