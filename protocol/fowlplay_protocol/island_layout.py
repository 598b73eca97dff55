"""Checks an island's size and the squares of its cats.

A client needs these rules to check a player's input before there is a room to ask about.
"""

from collections.abc import Sequence

from fowlplay_protocol.common import Square

SIZES = range(9, 13)
STEPS = range(1, 65)  # the moves that an animal can be given


def check_size(size: int) -> None:
    if size not in SIZES:
        raise ValueError(f"An island's size must be from {SIZES[0]} to {SIZES[-1]}, not {size}.")


def on_board(square: Square, size: int) -> bool:
    return 0 <= square[0] < size and 0 <= square[1] < size


def check_on_board(square: Square, size: int, refusal: str) -> None:
    """Raises ValueError if the square is off the board. `refusal` starts the error's sentence."""
    if not on_board(square, size):
        raise ValueError(
            f"{refusal} at {square}, off the board: rows and columns go from 0 to {size - 1}."
        )


def bridge_of(size: int) -> Square:
    return size // 2, size - 1


def check_layout(size: int, cats: Sequence[Square]) -> None:
    """Raises ValueError unless an island can have this size and these cats (at most two)."""
    check_size(size)
    for cat in cats:
        check_on_board(cat, size, "A cat cannot be")
        if cat == bridge_of(size):
            raise ValueError(f"A cat cannot be at {cat}: that is the bridge.")
    if len(set(cats)) < len(cats):
        raise ValueError(f"The two cats cannot both be at {cats[0]}.")
