"""What a line of play comes to, found by playing it on the real rules."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.events import Event, Hit, Idled
from fowlplay_server.duel.coach.ground import parted, within_reach
from fowlplay_server.duel import Game

E = TypeVar("E", bound=Event)


class Step(NamedTuple):
    events: list[Event]
    game: Game  # as the turn leaves it

    def event(self, kind: type[E]) -> E | None:
        return next((event for event in self.events if isinstance(event, kind)), None)


class Forecast:
    """The side to move in `game` takes the even steps, and its enemy the odd ones."""

    def __init__(self, game: Game, line: Sequence[TurnAction]) -> None:
        self.game, self.action, self.seat = game, line[0], game.turn
        self.steps: list[Step] = []
        for action in line:
            game = game.copy()
            self.steps.append(Step(game.play(action), game))

    @property
    def games(self) -> list[Game]:
        return [self.game, *(step.game for step in self.steps)]

    @property
    def moves(self) -> bool:
        return self.steps[0].game.chickens[self.seat].square != self.game.chickens[self.seat].square

    def first_hit_on(self, seat: int) -> int | None:
        hits = (step.event(Hit) for step in self.steps)
        return next((n for n, hit in enumerate(hits) if hit and hit.seat == seat), None)

    def first_paid_idling(self) -> int | None:
        idles = (step.event(Idled) for step in self.steps)
        paid = (n for n, idle in enumerate(idles) if idle and idle.damage and n % 2 == 0)
        return next(paid, None)

    def room(self, seat: int) -> int:
        """Among eggs: the squares that it takes along the line, and those then left in reach."""
        path = [game.chickens[seat].square for game in self.games]
        taken = sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(path))
        return taken + len(within_reach(self.steps[-1].game, seat))

    @property
    def cut_off(self) -> bool:
        """Whether the line ends with the mover shut in the smaller part of the board."""
        return parted(self.steps[-1].game) and self.room(self.seat) < self.room(1 - self.seat)
