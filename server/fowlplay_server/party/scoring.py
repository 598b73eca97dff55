"""What a round is worth, and how many there are."""

ESCAPE_POINTS = 100

_FEWEST_ROUNDS, _MOST_ROUNDS = 5, 12


def meal_points(animals: int) -> int:
    """So that a keeper can expect as much from a round as an animal can."""
    eaten = _share_eaten(animals)
    return round(ESCAPE_POINTS * (1 - eaten) / (eaten * animals))


def _share_eaten(animals: int) -> float:
    """When both sides play their best, as measured by tests/benchmarks/party.py."""
    return {1: 0.6, 2: 0.45}.get(animals, 0.4)


def usual_rounds(players: int) -> int:
    """Everybody keeps the cats equally often, unless that would take too long."""
    return min(players * -(-_FEWEST_ROUNDS // players), _MOST_ROUNDS)
