"""A player's skill as openskill estimates it, and the rating that is shown for it."""

from typing import NamedTuple

from openskill.models import PlackettLuce

from fowlplay_protocol.social import Verdict

_MODEL = PlackettLuce()
_FIRST_RATING = 1500
_POINTS_PER_MU = 50
_PROVISIONAL_GAMES = 5


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        return round(_FIRST_RATING + _POINTS_PER_MU * (self.mu - _MODEL.mu))


def is_provisional(games: int) -> bool:
    return games < _PROVISIONAL_GAMES


def rate(skills: list[Skill], verdicts: list[Verdict]) -> list[Skill]:
    teams = [[_MODEL.rating(*skill)] for skill in skills]
    ranks: list[float] = [verdict == "lost" for verdict in verdicts]
    return [Skill(after.mu, after.sigma) for (after,) in _MODEL.rate(teams, ranks=ranks)]
