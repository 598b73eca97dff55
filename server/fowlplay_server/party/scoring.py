"""The party's points, and its default number of rounds."""

from math import ceil

ESCAPE_POINTS = 100

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 12


def meal_points(animals: int) -> int:
    """Returns the points for a meal, set so that keeper and animal can expect the same score."""
    # The share that is eaten under best play, as measured by tests/benchmarks/party.py.
    eaten = {1: 0.6, 2: 0.45}.get(animals, 0.4)
    return round(ESCAPE_POINTS * (1 - eaten) / (eaten * animals))


def usual_rounds(players: int) -> int:
    """Returns enough rounds for everybody to keep the cats equally often, up to a maximum."""
    return min(players * ceil(_FEWEST_ROUNDS / players), _MOST_ROUNDS)
