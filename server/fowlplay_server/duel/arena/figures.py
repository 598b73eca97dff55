"""What a run's records add up to. `--json` prints these as they are."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean, median, pvariance

from msgspec import Struct

from fowlplay_server.duel.arena.bout import Record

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
    """The mean of points from 0 to 1, given in pairs, with Wilson's interval.

    The two games of an opening are not independent. As far as they go alike, they count as one.
    """
    share = fmean(points)
    pairs = [(one + other) / 2 for one, other in zip(points[::2], points[1::2], strict=True)]
    spread = pvariance(pairs)
    worth = share * (1 - share) / spread if spread else 1  # a pair, in independent games
    games = len(pairs) * min(2, worth)
    middle = share + _Z**2 / (2 * games)
    reach = _Z * sqrt(share * (1 - share) / games + _Z**2 / (4 * games**2))
    low, high = ((middle + sign * reach) / (1 + _Z**2 / games) for sign in (-1, 1))
    return Rate(*(round(min(1.0, max(0.0, value)), 4) for value in (share, low, high)))


def match(names: Sequence[str], records: Sequence[Record]) -> Match:
    sides = [_standing(names[0], _points(records, lambda _: 0))]
    sides.append(_standing(names[1], _points(records, lambda _: 1)))
    return Match(sides, _overall(records))


def matrix(match_ups: Mapping[tuple[str, str], Sequence[Record]]) -> Matrix:
    points: dict[str, dict[str, list[float]]] = {}
    for (one, other), records in match_ups.items():
        points.setdefault(one, {})[other] = _points(records, lambda _: 0)
        points.setdefault(other, {})[one] = _points(records, lambda _: 1)
    rates = {breed: {rival: rate(p) for rival, p in row.items()} for breed, row in points.items()}
    unbeaten = (breed for breed, row in rates.items() if all(r.rate > 0.5 for r in row.values()))
    return Matrix(
        [_standing(breed, [x for p in row.values() for x in p]) for breed, row in points.items()],
        rates,
        next(unbeaten, None),
        _overall([record for records in match_ups.values() for record in records]),
    )


def _points(records: Sequence[Record], side: Callable[[Record], int]) -> list[float]:
    return [0.5 if r.winner is None else float(r.winner == side(r)) for r in records]


def _standing(name: str, points: Sequence[float]) -> Standing:
    return Standing(name, points.count(1), points.count(0.5), points.count(0), rate(points))


def _overall(records: Sequence[Record]) -> Overall:
    damage = sum(r.damage for r in records)
    return Overall(
        games=len(records),
        drawn=rate([float(r.winner is None) for r in records]),
        first_player=rate(_points(records, lambda r: r.first)),
        median_rounds=median(r.rounds for r in records),
        shot_damage=round(sum(r.shot_damage for r in records) / damage, 4) if damage else None,
        endings=dict(Counter(r.reason for r in records).most_common()),
    )
