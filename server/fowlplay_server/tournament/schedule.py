"""A round robin's schedule, which follows from its seed and those who had entered at the start."""

from collections.abc import Iterator
from random import Random

from fowlplay_server.tournament.saved import SavedTournament


def scheduled(tournament: SavedTournament, index: int) -> Iterator[tuple[int | None, int | None]]:
    """Yields a round's pairs, whether or not they are there. In an odd field, one has a None.

    It is the circle method, in which all but the first seat rotate.
    """
    seats: list[int | None] = list(tournament.entrants)
    Random(tournament.seed).shuffle(seats)
    if len(seats) % 2:
        seats.insert(0, None)
    cycle, turn = divmod(index, len(seats) - 1)
    ring = [seats[0], *seats[1 + turn :], *seats[1 : 1 + turn]]
    for board in range(len(ring) // 2):
        pair = ring[board], ring[-1 - board]
        yield pair[::-1] if ((board or turn) + cycle) % 2 else pair
