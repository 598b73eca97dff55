"""Plays each action's best line on the real rules, so that the coach can say what it leads to."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.events import Event, Fired, Hit, Idled
from fowlplay_server.duel import Game
from fowlplay_server.duel.computer import Appraisal, appraise
from fowlplay_server.duel.computer.bitboard import bits_of, territories
from fowlplay_server.duel.computer.sealed import is_walled_off, reachable

E = TypeVar("E", bound=Event)

# While the chickens can reach the same squares, the search's estimate of territory swings by
# several hit points from one depth to the next. So the coach counts certain damage more heavily.
CERTAIN_DAMAGE_WEIGHT = 4
HOPELESS = 6  # a chicken that is cut off and this many hit points behind has as good as lost


class Forecast:
    """One action and the best play after it. The mover has the even turns, its enemy the odd."""

    def __init__(self, game: Game, appraisal: Appraisal) -> None:
        self.action, self.seat = appraisal.line[0], game.turn
        self.score, self.outcome = appraisal.score, appraisal.outcome
        self.games = [game]  # before each turn, and after the last
        self.events: list[list[Event]] = []  # by turn
        for action in appraisal.line:
            self.games.append(self.games[-1].copy())
            self.events.append(self.games[-1].play(action))
        self.path = [later.chickens[self.seat].square for later in self.games]
        self.moves = self.path[1] != self.path[0]
        if not self.outcome and is_about_territory(game) and not is_walled_off(game):
            self.score -= CERTAIN_DAMAGE_WEIGHT * hp_lost(self.games[:2], self.seat)

    def event(self, kind: type[E], turn: int = 0) -> E | None:
        return next((event for event in self.events[turn] if isinstance(event, kind)), None)

    def first_hit_on(self, seat: int) -> int | None:
        turns = range(len(self.events))
        return next((n for n in turns if (hit := self.event(Hit, n)) and hit.seat == seat), None)

    def first_paid_idling(self) -> int | None:
        turns = range(0, len(self.events), 2)
        return next((n for n in turns if (idle := self.event(Idled, n)) and idle.damage), None)

    def space(self, seat: int) -> int:
        """Counts the squares that a chicken crosses along the line, and those it can then reach."""
        path = [game.chickens[seat].square for game in self.games]
        crossed = sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(path))
        return crossed + reachable(self.games[-1], seat).bit_count()

    @property
    def misses(self) -> bool:
        """Whether the action is, or ends in, a shot that hits nothing."""
        return bool(self.event(Fired) and not self.event(Hit))

    @property
    def cut_off(self) -> bool:
        """Whether the line ends with the mover shut in the smaller part of the board."""
        return is_walled_off(self.games[-1]) and self.space(self.seat) < self.space(1 - self.seat)

    @property
    def lost(self) -> bool:
        return self.outcome < 0 or (self.score <= -HOPELESS and self.cut_off)


def forecast_all(game: Game, positions: int) -> dict[TurnAction, Forecast]:
    return {action: Forecast(game, found) for action, found in appraise(game, positions).items()}


def best(forecasts: Iterable[Forecast]) -> Forecast:
    return max(forecasts, key=lambda forecast: forecast.score)


def hp_lost(games: Sequence[Game], seat: int) -> int:
    return sum(max(0, a - b) for a, b in pairwise(game.chickens[seat].hp for game in games))


def is_about_territory(game: Game) -> bool:
    """Says whether eggs stay for good, so that a mistake may be paid for much later."""
    return game.board.takes_eggs and not game.board.has_fuses


def reached_first(game: Game, seat: int) -> int:
    """Counts the free squares that this seat is nearer to than its enemy is."""
    first, second = (bits_of([chicken.square]) for chicken in game.chickens)
    return territories(first, second, bits_of(game.eggs))[seat].bit_count()
