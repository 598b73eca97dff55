"""The island's geometry, which animals and boards have to agree on."""

from fowlplay_protocol.common import Square
from fowlplay_protocol.text import quoted

SIZES = range(9, 13)

_OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def check_size(size: int) -> None:
    if size not in SIZES:
        raise ValueError(f"An island's size must be from {SIZES[0]} to {SIZES[-1]}, not {size}.")


def on_board(square: Square, size: int) -> bool:
    return 0 <= square[0] < size and 0 <= square[1] < size


def check_on_board(square: Square, size: int, refusal: str) -> None:
    """`refusal` opens the sentence, as in "A cat cannot be"."""
    if not on_board(square, size):
        raise ValueError(
            f"{refusal} at {square}, off the board: rows and columns go from 0 to {size - 1}."
        )


def bridge_of(size: int) -> Square:
    return size // 2, size - 1


def distance(a: Square, b: Square) -> int:
    """In moves."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def move_letter(letter: str) -> str:
    """The move that `letter` stands for, in upper case."""
    if letter.upper() not in _OFFSETS:
        raise ValueError(f"{quoted(letter)} is not a move: use U, D, L or R.")
    return letter.upper()


def neighbour(square: Square, move: str) -> Square:
    """Where `move` leads, which may be into the water."""
    down, right = _OFFSETS[move]
    return square[0] + down, square[1] + right
