"""Win rates and other statistics of a run. `--json` prints these structures as they are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf, sqrt
from statistics import NormalDist, fmean, median, pvariance

from msgspec import Struct

from fowlplay_server.duel.arena.match import GameResult

_Z = NormalDist().inv_cdf(0.975)


class Rate(Struct, frozen=True):
    """A share from 0 to 1, and its 95% confidence interval."""

    rate: float
    low: float
    high: float


class Overall(Struct, frozen=True):
    games: int
    drawn: Rate
    first_player: Rate
    median_rounds: float
    median_first_hit: float | None  # its round; None if half of the games had no hit
    shot_damage: float | None  # the share of all hit points lost; None if none were
    endings: dict[str, int]


class Standing(Struct, frozen=True):
    side: str
    won: int
    drawn: int
    lost: int
    win_rate: Rate


class Match(Struct, frozen=True):
    sides: list[Standing]
    overall: Overall


class Matrix(Struct, frozen=True):
    field: list[Standing]  # each breed against all the others
    matrix: dict[str, dict[str, Rate]]  # by breed, then by its rival
    beats_all: str | None
    overall: Overall


def rate(points: Sequence[float]) -> Rate:
    """Returns the mean of points from 0 to 1, given in pairs, with its Wilson score interval.

    The two games of an opening are correlated, so a pair counts as between one and two games.
    """
    share = fmean(points)
    pairs = [(one + other) / 2 for one, other in zip(points[::2], points[1::2], strict=True)]
    spread = pvariance(pairs)
    weight = share * (1 - share) / spread if spread else 1  # a pair, in independent games
    games = len(pairs) * min(2, weight)
    middle = share + _Z**2 / (2 * games)
    margin = _Z * sqrt(share * (1 - share) / games + _Z**2 / (4 * games**2))
    low, high = ((middle + sign * margin) / (1 + _Z**2 / games) for sign in (-1, 1))
    return Rate(*(round(min(1.0, max(0.0, value)), 4) for value in (share, low, high)))


def match(names: Sequence[str], results: Sequence[GameResult]) -> Match:
    sides = [_standing(name, [r.points(n) for r in results]) for n, name in enumerate(names)]
    return Match(sides, _overall(results))


def matrix(match_ups: Mapping[tuple[str, str], Sequence[GameResult]]) -> Matrix:
    points: dict[str, dict[str, list[float]]] = {}
    for (one, other), results in match_ups.items():
        points.setdefault(one, {})[other] = [r.points(0) for r in results]
        points.setdefault(other, {})[one] = [r.points(1) for r in results]
    rates = {breed: {rival: rate(p) for rival, p in row.items()} for breed, row in points.items()}
    unbeaten = (breed for breed, row in rates.items() if all(r.rate > 0.5 for r in row.values()))
    return Matrix(
        [_standing(breed, [x for p in row.values() for x in p]) for breed, row in points.items()],
        rates,
        next(unbeaten, None),
        _overall([record for results in match_ups.values() for record in results]),
    )


def _standing(name: str, points: Sequence[float]) -> Standing:
    return Standing(name, points.count(1), points.count(0.5), points.count(0), rate(points))


def _overall(results: Sequence[GameResult]) -> Overall:
    damage = sum(r.damage for r in results)
    first_hit = median(r.first_hit or inf for r in results)
    return Overall(
        games=len(results),
        drawn=rate([float(r.winner is None) for r in results]),
        first_player=rate([r.points(r.first) for r in results]),
        median_rounds=median(r.rounds for r in results),
        median_first_hit=None if first_hit == inf else first_hit,
        shot_damage=round(sum(r.shot_damage for r in results) / damage, 4) if damage else None,
        endings=dict(Counter(r.reason for r in results).most_common()),
    )
