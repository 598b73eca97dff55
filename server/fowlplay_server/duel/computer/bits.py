"""Sets of squares as the bits of one integer."""

from collections.abc import Iterable

from fowlplay_protocol.common import Square
from fowlplay_server.duel.computer.poses import SQUARE
from fowlplay_server.duel import Board

ROW = Board.size + 1  # a spare bit ends each row, so that a shift never wraps into the next
_BITS = {(row, column): 1 << row * ROW + column for row, column in SQUARE}
BIT = [_BITS[square] for square in SQUARE]  # by pose
WHOLE_BOARD = sum(_BITS.values())


def bits_of(squares: Iterable[Square]) -> int:
    return sum(_BITS[square] for square in set(squares))


class BitBoard(Board):
    """A board for the real chickens that keeps its eggs as bits, and notes what they look at."""

    def __init__(self, *, takes_eggs: bool) -> None:
        super().__init__(takes_eggs=takes_eggs)
        self.egg_bits = 0
        self.looked_at = 0

    def has_egg(self, square: Square) -> bool:
        return bool(self.egg_bits & self._look_at(square))

    def lay(self, square: Square) -> None:
        if self.takes_eggs:
            self.egg_bits |= self._look_at(square)

    def _look_at(self, square: Square) -> int:
        bit = _BITS.get(square, 0)
        self.looked_at |= bit
        return bit
