"""Where a party's animals start, which routes they have, and where the cats may hide."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from fowlplay_protocol.common import Square
from fowlplay_protocol.island import MOVE_LETTERS
from fowlplay_protocol.island_layout import bridge_of, on_board
from fowlplay_server.island import Board
from fowlplay_server.island.squares import distance, neighbour

SIZE = 9
STEPS = 8
BRIDGE = bridge_of(SIZE)

# Each start has three routes that share no square allowed to a cat, so two cats cannot block all.
STARTS: tuple[Square, ...] = (
    (1, 5), (1, 6), (1, 7), (2, 4), (2, 5), (2, 6), (3, 3), (3, 4), (3, 5), (4, 4),
    (7, 5), (7, 6), (7, 7), (6, 4), (6, 5), (6, 6), (5, 3), (5, 4), (5, 5),
)  # fmt: skip

# A cat cannot be on a start, so many different starts would form a safe route.
_MOST_STARTS = 5


class Route(NamedTuple):
    moves: str
    dangers: frozenset[Square]  # the squares on the way, short of the safe ones by the bridge


def deal_starts(animals: int, rng: Random) -> list[Square]:
    starts = list(islice(cycle(rng.sample(STARTS, _MOST_STARTS)), animals))
    rng.shuffle(starts)
    return starts


@cache
def routes_from(start: Square) -> tuple[Route, ...]:
    """Returns every route that reaches the bridge in time and uses no square twice."""

    def onward(moves: str, trail: tuple[Square, ...]) -> Iterator[Route]:
        if trail[-1] == BRIDGE:
            yield Route(moves, frozenset(at for at in trail[1:] if distance(at, BRIDGE) > 1))
            return
        for move in MOVE_LETTERS:
            to = neighbour(trail[-1], move)
            if on_board(to, SIZE) and to not in trail and len(moves) + distance(to, BRIDGE) < STEPS:
                yield from onward(moves + move, (*trail, to))

    return tuple(onward("", (start,)))


def safe_squares(starts: Collection[Square]) -> tuple[Square, ...]:
    """Returns the squares that `check_cats` allows no cat on."""
    beside = (neighbour(BRIDGE, move) for move in MOVE_LETTERS)
    return tuple(sorted({BRIDGE, *starts, *(at for at in beside if on_board(at, SIZE))}))


def check_cats(cats: tuple[Square, Square], starts: Collection[Square]) -> None:
    """Raises ValueError if a cat is not allowed there. The check uses nothing secret."""
    Board(*cats[0], *cats[1], size=SIZE)
    for cat in cats:
        if distance(cat, BRIDGE) == 1:
            raise ValueError(f"A cat cannot be at {cat}: that is next to the bridge.")
        if cat in starts:
            raise ValueError(f"A cat cannot be at {cat}: an animal starts there.")


def whole_route(start: Square, moves: str) -> str:
    """Pads a route to `STEPS` moves. A player may leave out those after the bridge."""
    at, arrives = start, False
    for move in moves[:STEPS]:
        at = neighbour(at, move)
        arrives |= at == BRIDGE
    if len(moves) > STEPS:
        raise ValueError(f"A route has at most {STEPS} moves, not {len(moves)}.")
    if len(moves) < STEPS and not arrives:
        raise ValueError(f"That route stops short: reach the bridge, or give all {STEPS} moves.")
    return moves.ljust(STEPS, "R")
