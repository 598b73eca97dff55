"""A player's unfinished choice of a route or of two cats. The server checks it when sent."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from typing import Any, Self

from fowlplay_client import PartyState, PlaceCats, PlanRoute
from fowlplay_client.games.island.animals import OFFSETS
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.island_layout import on_board
from fowlplay_protocol.narration import sentence


def _after(at: Square, move: str) -> Square:
    return at[0] + OFFSETS[move][0], at[1] + OFFSETS[move][1]


def _distance(a: Square, b: Square) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def has_to_choose(state: PartyState, seat: int | None) -> bool:
    unready = any(score.seat == seat and not score.ready for score in state.scores)
    return unready and state.ms_left is not None


@dataclass(frozen=True)
class RoutePlan:
    """A route that can still reach the bridge. A change that would prevent it raises ValueError."""

    state: PartyState
    start: Square
    moves: str = ""

    @property
    def trail(self) -> list[Square]:
        """The squares of the route, including its start."""
        return list(accumulate(self.moves, _after, initial=self.start))

    @property
    def choice(self) -> PlanRoute | None:
        arrives = self.state.bridge in self.trail
        return PlanRoute(self.state.round or 0, self.moves) if arrives else None

    def steer(self, move: str) -> Self:
        """Adds a move. A move onto the route's own trail cuts the route back to that square."""
        state, trail = self.state, self.trail
        to = _after(trail[-1], move)
        if to in trail:
            return self.pick(to)
        if self.choice:
            return self
        if not on_board(to, state.size):
            raise ValueError("That way is the sea.")
        if len(trail) + _distance(to, state.bridge) > state.steps:
            raise ValueError(f"That way the bridge is too far: you have {state.steps} moves.")
        return replace(self, moves=self.moves + move)

    def pick(self, at: Square | None = None) -> Self:
        """Walks on to a square, or back to one on the trail."""
        if at is None:
            return self
        if at in self.trail:
            return replace(self, moves=self.moves[: self.trail.index(at)])
        plan = self
        while (here := plan.trail[-1]) != at and not plan.choice:
            ways = sorted("RUDL", key=lambda move: _distance(_after(here, move), at))
            plan = plan.steer(ways[0])
        return plan

    def undo(self) -> Self:
        return replace(self, moves=self.moves[:-1])

    def finish(self) -> Self:
        """Takes a route that has been begun straight on to the bridge."""
        return self.pick(self.state.bridge) if self.moves else self


@dataclass(frozen=True)
class CatsPlan:
    state: PartyState
    cursor: Square
    cats: tuple[Square, ...] = ()

    @property
    def choice(self) -> PlaceCats | None:
        if len(self.cats) < 2:
            return None
        return PlaceCats(self.state.round or 0, (self.cats[0], self.cats[1]))

    def steer(self, move: str) -> Self:
        row, col = _after(self.cursor, move)
        return replace(self, cursor=(row % self.state.size, col % self.state.size))

    def pick(self, at: Square | None = None) -> Self:
        """Puts a cat down or picks it up. A third moves the first."""
        at = at or self.cursor
        if at in self.cats:
            return replace(self, cursor=at, cats=tuple(cat for cat in self.cats if cat != at))
        if at in self.state.safe:
            is_start = any((animal.row, animal.col) == at for animal in self.state.animals)
            where = "where an animal starts" if is_start else "on the bridge or next to it"
            raise ValueError(f"A cat cannot hide {where}.")
        return replace(self, cursor=at, cats=(*self.cats[-1:], at))

    def undo(self) -> Self:
        return replace(self, cats=self.cats[:-1])

    def finish(self) -> Self:
        """Gives a lone cat a partner near the bridge."""
        near = (reduce(_after, way, self.state.bridge) for way in ("LL", "LU"))
        free = (at for at in near if at not in self.cats)
        return self.pick(next(free)) if len(self.cats) == 1 else self


Plan = RoutePlan | CatsPlan


def plan_for(state: PartyState, seat: int | None, mine: dict[str, Any] | None) -> Plan | None:
    """Returns this round's plan: empty, or what `mine` says was chosen before a reconnection."""
    chosen = mine if mine and mine.get("round") == state.round else {}
    if seat is not None and seat == state.keeper:
        cats = tuple((row, col) for row, col in chosen.get("cats", ()))
        return CatsPlan(state, (state.bridge[0], state.bridge[1] - 2), cats)
    for animal in state.animals:
        if animal.seat == seat:
            return replace(route_of(animal, state), moves=chosen.get("moves", "").upper())
    return None


def route_of(animal: AnimalState, state: PartyState) -> RoutePlan:
    """Returns the route that an animal has walked so far, without a step into the sea."""
    moves = animal.walked[:-1] if animal.fate == "drowned" else animal.walked
    way_back = moves.translate(str.maketrans("UDLR", "DURL"))
    return RoutePlan(state, reduce(_after, way_back, (animal.row, animal.col)), moves)


def next_keepers(state: PartyState, most: int | None = None) -> str:
    """Returns a sentence on who hides the cats in the rounds to come, if there are any."""
    return sentence("keepers", state, keepers=state.keepers[:most])
