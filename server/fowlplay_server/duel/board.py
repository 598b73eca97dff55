"""The grid, and what stops a chicken on it."""

from typing import Protocol

from fowlplay_protocol.common import Square
from fowlplay_server.duel.direction import Direction


class Occupant(Protocol):
    square: Square


class Board:
    size = 10

    def __init__(self) -> None:
        self.occupants: list[Occupant] = []

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.size and 0 <= square[1] < self.size

    def is_free(self, square: Square) -> bool:
        for occupant in self.occupants:
            if occupant.square == square:
                return False
        return self.contains(square)

    def slide(self, start: Square, direction: Direction, distance: int) -> Square:
        """Where something that travels from `start` comes to rest. Strides, hops and pushes all
        come through here, so nothing ever enters or crosses a square that is not free."""
        for _ in range(distance):
            ahead = direction.step(start)
            if not self.is_free(ahead):
                break
            start = ahead
        return start
