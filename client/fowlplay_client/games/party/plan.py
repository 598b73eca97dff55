"""A player's unfinished choice of a route or of two cats. The server checks it when sent."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

from fowlplay_client import PartyState, PlaceCats, PlanRoute
from fowlplay_client.games.island.route import Route, after, route_of
from fowlplay_protocol.common import Square
from fowlplay_protocol.narration import sentence


def has_to_choose(state: PartyState, seat: int | None) -> bool:
    unready = any(score.seat == seat and not score.ready for score in state.scores)
    return unready and state.ms_left is not None


class RoutePlan(Route):
    @property
    def choice(self) -> PlanRoute | None:
        return PlanRoute(self.state.round or 0, self.moves) if self.arrives else None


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
        row, col = after(self.cursor, move)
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
        near = (reduce(after, way, self.state.bridge) for way in ("LL", "LU"))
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
            return RoutePlan(state, route_of(animal, state).start, chosen.get("moves", "").upper())
    return None


def next_keepers(state: PartyState, most: int | None = None) -> str:
    """Returns a sentence on who hides the cats in the rounds to come, if there are any."""
    return sentence("keepers", state, keepers=state.keepers[:most])
