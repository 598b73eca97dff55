"""The computer's appraisals, held to what a coach can stand behind.

While the chickens can still reach the same ground, the search's guess at who gets it swings by
several hit points from one depth to the next. That will do for playing, but not for blaming.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from fowlplay_protocol.duel import TurnAction
from fowlplay_server.duel.coach.forecast import Forecast
from fowlplay_server.duel.coach.ground import parted
from fowlplay_server.duel.computer import appraise
from fowlplay_server.duel import Game

# In hit points, as an appraisal's score is.
DOUBT = 4  # how much guessed ground it takes to make up for a hit point that is surely lost
HOPELESS = 6  # this far behind and cut off is as good as lost


class Option(NamedTuple):
    forecast: Forecast
    score: float
    outcome: int

    @property
    def lost(self) -> bool:
        return self.outcome < 0 or (self.score <= -HOPELESS and self.forecast.cut_off)


def weigh(game: Game, positions: int) -> dict[TurnAction, Option]:
    doubt = DOUBT if game.board.takes_eggs and not parted(game) else 0
    options = {}
    for action, found in appraise(game, positions).items():
        forecast = Forecast(game, found.line)
        surely_lost = 0 if found.outcome else hp_lost(forecast.games[:2], game.turn)
        options[action] = Option(forecast, found.score - doubt * surely_lost, found.outcome)
    return options


def best(options: Mapping[TurnAction, Option]) -> Option:
    return max(options.values(), key=lambda option: option.score)


def hp_lost(games: Sequence[Game], seat: int) -> int:
    return sum(max(0, a - b) for a, b in pairwise(game.chickens[seat].hp for game in games))
