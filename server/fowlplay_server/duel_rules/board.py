"""The duel's board: its size, its eggs, and which squares are free."""

from collections.abc import Collection, Iterable
from typing import Protocol

from fowlplay_protocol.common import Square
from fowlplay_server.duel_rules.direction import Direction


class Occupant(Protocol):
    square: Square


class Board:
    size = 10
    eggs: frozenset[Square] = frozenset()

    def __init__(self, *, takes_eggs: bool = False, has_fuses: bool = False) -> None:
        self.occupants: list[Occupant] = []
        self.takes_eggs, self.has_fuses = takes_eggs, has_fuses

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.size and 0 <= square[1] < self.size

    def is_free(self, square: Square) -> bool:
        for occupant in self.occupants:
            if occupant.square == square:
                return False
        return self.contains(square) and not self.has_egg(square)

    def slide(self, occupant: Occupant, direction: Direction, distance: int) -> None:
        """Moves it up to `distance` squares, stopping before the first that is not free."""
        for _ in range(distance):
            ahead = direction.step(occupant.square)
            if not self.is_free(ahead):
                break
            self.lay(occupant.square)
            occupant.square = ahead

    def has_egg(self, square: Square) -> bool:
        return square in self.eggs

    def all_eggs(self) -> list[Square]:
        return sorted(self.eggs)

    def lay(self, square: Square) -> None:
        """Puts an egg there, if the rules have eggs."""
        if self.takes_eggs:
            self.eggs |= {square}

    def fuse(self, square: Square) -> list[Square]:
        """Returns the fuse of a chicken there: the eggs joined to it, the nearest first."""
        return spread([square], self.eggs)[1:] if self.has_fuses else []

    def burn(self, eggs: Collection[Square]) -> None:
        self.eggs = self.eggs.difference(eggs)


def spread(starts: Iterable[Square], within: Collection[Square]) -> list[Square]:
    """Returns the starts, and then all squares `within` that join them side to side, in order."""
    found = list(starts)
    left = set(within).difference(found)
    for row, column in found:  # the list grows meanwhile, so this is a breadth-first search
        for beside in (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1):
            if beside in left:
                left.remove(beside)
                found.append(beside)
    return found
