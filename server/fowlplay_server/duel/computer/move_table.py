"""Lookup tables of where a breed can move and shoot, computed from the real classes.

A placement is a square and a facing, encoded as one number: 4 * the square's index + the facing's.
"""

from functools import cache
from itertools import product

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_server.duel import Board, Chicken, Direction, Game
from fowlplay_server.duel_rules.chicken import CACHES

PLACEMENTS = list(product(product(range(Board.size), range(Board.size)), Direction))
SQUARE = [square for square, _ in PLACEMENTS]
SQUARE_MASK = ~3  # clears the facing, which leaves the first placement on that square


def placement_at(row: int, column: int, facing: int) -> int:
    return (row * Board.size + column) * 4 + facing - 1


def placement_of(chicken: Chicken) -> int:
    return placement_at(*chicken.square, chicken.facing)


def enemy_placements(game: Game, turns: int) -> list[int]:
    """Returns where the enemy was after each of its last few turns, the latest first."""
    return [placement_at(*step) for step in game.trail[::-2][:turns]]


def rotations(placement: int) -> range:
    """Returns the four placements on the same square, in the order of `Direction`."""
    return range(placement & SQUARE_MASK, (placement & SQUARE_MASK) + 4)


class MoveTable:
    """One breed's moves and shots on a board without eggs, indexed by placement."""

    def __init__(self, breed: type[Chicken], numbers: str, shot: Shot) -> None:
        self.aim: list[list[Square]] = []
        self.paths: list[list[int]] = []  # the placements that an unblocked move passes through
        for square, facing in PLACEMENTS:
            chicken = breed(*square, facing)
            chicken.use_numbers(numbers)
            self.aim.append(chicken.aim(shot))
            chicken.advance()
            path = []
            # A user's breed may have left the line.
            while square != chicken.square and chicken.board.contains(facing.step(square)):
                square = facing.step(square)
                path.append(placement_at(*square, facing))
            self.paths.append(path)

        chicken = breed()
        chicken.use_numbers(numbers)
        chicken.shoot(Chicken(*SQUARE[-1]), shot)
        self.misses_are_free = bool(chicken.aim(shot))  # false if it has to reload after a shot

    def move(self, placement: int, enemy: Square) -> int:
        for ahead in self.paths[placement]:
            if SQUARE[ahead] == enemy:
                break
            placement = ahead
        return placement

    def successors(self, placement: int, enemy: Square) -> list[int]:
        """Returns the placements one turn away. A missed shot is a way to stay in place."""
        turns = [p for p in rotations(placement) if p != placement or self.misses_are_free]
        return [self.move(placement, enemy), *turns]


_cached_table = cache(MoveTable)
CACHES.append(_cached_table.cache_clear)


def move_table(chicken: Chicken, shot: Shot) -> MoveTable:
    return _cached_table(type(chicken), chicken.numbers, shot)
