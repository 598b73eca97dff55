"""Bitboards, which are sets of squares stored as the bits of one integer."""

from collections.abc import Collection, Iterable

from fowlplay_protocol.common import Square
from fowlplay_server.duel import Board
from fowlplay_server.duel.computer.move_table import SQUARE

ROW = Board.size + 1  # a spare bit ends each row, so that a shift never wraps into the next
_BITS = {(row, column): 1 << row * ROW + column for row, column in SQUARE}
BIT = [_BITS[square] for square in SQUARE]  # by placement
_SQUARES = {bit: square for square, bit in _BITS.items()}
WHOLE_BOARD = sum(_BITS.values())


def bits_of(squares: Iterable[Square]) -> int:
    return sum(_BITS[square] for square in set(squares))


def fuse_bits(chicken: int, eggs: int) -> int:
    """Flood-fills from a chicken's square, and returns the eggs that are joined to it."""
    left = eggs
    while chicken := (chicken << 1 | chicken >> 1 | chicken << ROW | chicken >> ROW) & left:
        left ^= chicken
    return eggs ^ left


def territories(mine: int, theirs: int, blocked: int) -> tuple[int, int]:
    """Flood-fills from two chickens' squares, and returns the squares that each reaches first."""
    free = unclaimed = WHOLE_BOARD ^ (blocked | mine | theirs)
    my_land = contested = 0
    while mine or theirs:
        mine = (mine << 1 | mine >> 1 | mine << ROW | mine >> ROW) & unclaimed
        theirs = (theirs << 1 | theirs >> 1 | theirs << ROW | theirs >> ROW) & unclaimed
        unclaimed ^= mine | theirs
        my_land |= mine
        contested |= mine & theirs
    return my_land ^ contested, free ^ unclaimed ^ my_land


def usable_area(squares: int) -> float:
    """Estimates how many of these squares one path can visit.

    Squares with more neighbours count for more, because a path cannot enter every dead end.
    """
    links = (squares & squares >> 1).bit_count() + (squares & squares >> ROW).bit_count()
    return 0.3 * squares.bit_count() + 0.25 * links


class BitBoard(Board):
    """A `Board` that stores its eggs as bits, and records which squares the rules access."""

    egg_bits = accessed = 0

    def has_egg(self, square: Square) -> bool:
        return bool(self.egg_bits & self._access(square))

    def all_eggs(self) -> list[Square]:
        self.accessed = WHOLE_BOARD
        return [square for square, bit in _BITS.items() if bit & self.egg_bits]

    def lay(self, square: Square) -> None:
        if self.takes_eggs:
            self.egg_bits |= self._access(square)

    def fuse(self, square: Square) -> list[Square]:
        """Returns the same eggs as `Board.fuse`, but in no particular order."""
        if not (self.has_fuses and square in _BITS):
            return []
        self.accessed = WHOLE_BOARD  # any egg might be joined to it
        bits, fuse = fuse_bits(_BITS[square], self.egg_bits), []
        while bits:
            lowest = bits & -bits
            fuse.append(_SQUARES[lowest])
            bits ^= lowest
        return fuse

    def burn(self, eggs: Collection[Square]) -> None:
        for egg in eggs:
            self.egg_bits &= ~self._access(egg)

    def _access(self, square: Square) -> int:
        bit = _BITS.get(square, 0)
        self.accessed |= bit
        return bit
