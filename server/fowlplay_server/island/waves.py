"""Lays out a public island, and plans the routes of the computer's animals on it.

The computer knows no more than a watcher does, so its routes give nothing away. Its early animals
explore and never find the bridge, since a route that had escaped could simply be copied.
"""

from collections.abc import Set
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

from fowlplay_protocol.common import Square
from fowlplay_protocol.island import MOVE_LETTERS
from fowlplay_protocol.island_layout import bridge_of, on_board
from fowlplay_server.island.squares import distance, neighbour

SIZE = 9
STEPS = 12
BRIDGE = bridge_of(SIZE)
_CAT_REACH = 4  # the most moves between a cat and the bridge

LAIRS = {
    at: 1 / (2 * distance(at, BRIDGE) + 1)
    for at in product(range(SIZE), range(SIZE))
    if 1 <= distance(at, BRIDGE) <= _CAT_REACH
}
"""Where a cat may hide, and how likely it is to: each distance from the bridge is as likely."""

_STARTS = ((1, 3), (2, 2)), ((3, 1), (4, 0), (5, 1)), ((6, 2), (7, 3))  # all 8 from the bridge
_LEAST_MOVES = 7  # before an explorer may fall into the sea
_EAGERNESS = {"R": 4, "U": 2, "D": 2, "L": 0.5}
_NEAREST = (1, 3, 4, 4), (2, 3, 4), (1, 2)  # how near the bridge an explorer dares go, by wave
_TRIES = 3, 4, 8  # the walks that it chooses from, by wave


class Clues(NamedTuple):
    """What everybody has seen."""

    footprints: Set[Square]
    shivers: Set[Square]
    cats: Set[Square]

    def grass(self) -> tuple[Square, ...]:
        """Returns the long grass: the lairs that nobody has walked on, or passed calmly."""
        calm = self.footprints - self.shivers
        cleared = {*self.footprints, *self.cats, *(at for each in calm for at in beside(each))}
        return tuple(at for at in LAIRS if at not in cleared and len(self.cats) < 2)


def beside(square: Square) -> list[Square]:
    return [neighbour(square, move) for move in MOVE_LETTERS]


def deal_starts(rng: Random) -> tuple[Square, ...]:
    return tuple(rng.choice(squares) for squares in _STARTS)


def hide_cats(rng: Random) -> tuple[Square, Square]:
    while True:
        first, second = rng.choices(list(LAIRS), list(LAIRS.values()), k=2)
        if first != second:
            return first, second


def explore(start: Square, wave: int, clues: Clues, rng: Random) -> str:
    """Returns the moves, of a few random walks, that would search the most long grass."""
    nearest, grass = rng.choice(_NEAREST[wave]), set(clues.grass())

    def searched(moves: str) -> int:
        trail = accumulate(moves, neighbour, initial=start)
        return len(grass.intersection(at for square in trail for at in beside(square)))

    return max((_wander(start, nearest, clues, rng) for _ in range(_TRIES[wave])), key=searched)


def _wander(start: Square, nearest: int, clues: Clues, rng: Random) -> str:
    """Returns moves that end in the sea, in a corner or after `STEPS`, and shun known cats."""
    moves, trail = "", [start]
    while len(moves) < STEPS and on_board(trail[-1], SIZE):
        weights = {
            move: _EAGERNESS[move] * (2 if moves.endswith(move) else 1)
            for move, to in zip(MOVE_LETTERS, beside(trail[-1]), strict=True)
            if to not in trail and to not in clues.cats and distance(to, BRIDGE) >= nearest
            if on_board(to, SIZE) or len(moves) >= _LEAST_MOVES
        }
        if not weights:
            break
        moves += rng.choices(list(weights), list(weights.values()))[0]
        trail.append(neighbour(trail[-1], moves[-1]))
    return moves


def dash(start: Square, clues: Clues, rng: Random) -> str:
    """Returns moves to the bridge that keep clear of the shivers as well as they can."""
    feared = {at for square in clues.shivers for at in beside(square)}
    risks = {at: 5 if at in feared else 1 for at in clues.grass()}
    risks |= dict.fromkeys(clues.cats, 100)
    best = {start: (0.0, "")}  # by square, the least risk of a way there, and its moves
    for _ in range(STEPS):
        for here, (risk, moves) in list(best.items()):
            for move, to in zip(MOVE_LETTERS, beside(here), strict=True):
                way = risk + risks.get(to, 0) + rng.uniform(0.1, 0.3), moves + move
                is_in_reach = on_board(to, SIZE) and len(moves) + distance(to, BRIDGE) < STEPS
                if is_in_reach and here != BRIDGE and (to not in best or way < best[to]):
                    best[to] = way
    return best[BRIDGE][1]
