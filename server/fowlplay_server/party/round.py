"""One round: the starts, the secret choices, and the walk that they make."""

from collections.abc import Sequence
from random import Random
from typing import Self

from msgspec import Struct

from fowlplay_protocol.common import Square
from fowlplay_server.island import Island
from fowlplay_server.island.squares import move_letter
from fowlplay_server.party.computer import ChooseStandIns, StandIns
from fowlplay_server.party.layout import SIZE, STEPS, check_cats, deal_starts, whole_route
from fowlplay_server.party.scoring import ESCAPE_POINTS, meal_points


def keeper_of(number: int, seats: Sequence[int]) -> int:
    """Returns a round's keeper. The last seat is the first, so a lone host begins as an animal."""
    return seats[(number - 2) % len(seats)]


class Round(Struct, kw_only=True):
    """A round as it is stored. Whatever breaks a rule raises ValueError, and changes nothing."""

    number: int
    keeper: int
    starts: dict[int, Square]  # by seat, as are the routes
    routes: dict[int, str] = {}
    cats: tuple[Square, Square] | None = None
    step: int = 0

    @classmethod
    def deal(cls, number: int, seats: Sequence[int], rng: Random) -> Self:
        keeper = keeper_of(number, seats)
        animals = [seat for seat in seats if seat != keeper]
        starts = dict(zip(animals, deal_starts(len(animals), rng), strict=True))
        return cls(number=number, keeper=keeper, starts=starts)

    def has_chosen(self, seat: int) -> bool:
        return self.cats is not None if seat == self.keeper else seat in self.routes

    def place_cats(self, seat: int, cats: tuple[Square, Square]) -> None:
        if seat != self.keeper:
            raise ValueError("You are an animal in this round: enter a route.")
        check_cats(cats, self.starts.values())
        self.cats = cats

    def plan_route(self, seat: int, moves: str) -> None:
        if seat == self.keeper:
            raise ValueError("You keep the cats in this round: place them.")
        self.routes[seat] = whole_route(self.starts[seat], "".join(map(move_letter, moves)))

    def forget(self, seat: int) -> None:
        if seat == self.keeper:
            self.cats = None
        self.routes.pop(seat, None)

    @property
    def have_all_chosen(self) -> bool:
        return self.cats is not None and len(self.routes) == len(self.starts)

    def worker_job(self, seed: str) -> ChooseStandIns:
        return ChooseStandIns(f"{seed}/{self.number}", self.keeper, self.starts)

    def fill_in(self, seed: str, stand_ins: StandIns | None = None) -> None:
        """Lets the computer choose for every seat that has not, unless given its choices."""
        if self.have_all_chosen:
            return
        cats, routes = stand_ins or self.worker_job(seed)(0)
        if self.cats is None:
            self.place_cats(self.keeper, cats)
        for seat, moves in routes.items():
            if seat not in self.routes:
                self.plan_route(seat, moves)

    def island(self, names: Sequence[str]) -> Island:
        """Returns the island after `step` ticks. Everybody must have chosen."""
        assert self.cats
        island = Island(SIZE, self.cats, STEPS, hidden_cats=True)
        for seat, start in self.starts.items():
            island.add(names[seat], *start, self.routes[seat])
        island.skip(self.step)
        return island

    def points(self, island: Island) -> dict[int, int]:
        """Returns each seat's points for the finished walk."""
        fates = dict(zip(self.starts, (walker.fate for walker in island.walkers), strict=True))
        meals = list(fates.values()).count("eaten")
        escapes = {seat: ESCAPE_POINTS * (fate == "escaped") for seat, fate in fates.items()}
        return {self.keeper: meals * meal_points(len(fates)), **escapes}
