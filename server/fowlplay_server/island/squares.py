"""The island's geometry, which animals and boards have to agree on."""

from fowlplay_protocol.common import Square
from fowlplay_protocol.text import quoted

OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def distance(a: Square, b: Square) -> int:
    """Returns the number of moves between two squares."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def move_letter(letter: str) -> str:
    """Returns the move that `letter` stands for, in upper case."""
    if letter.upper() not in OFFSETS:
        raise ValueError(f"{quoted(letter)} is not a move: use U, D, L or R.")
    return letter.upper()


def neighbour(square: Square, move: str) -> Square:
    """Returns the square that `move` leads to, which may be in the water."""
    down, right = OFFSETS[move]
    return square[0] + down, square[1] + right
