"""Checks that an update from a replay file makes sense, so that drawing it cannot fail or hang.

The bounds are wider than today's rules, because a file may come from a server with other rules.
"""

from collections.abc import Iterable

from fowlplay_client import Update
from fowlplay_protocol.common import Square
from fowlplay_protocol.events import Ended
from fowlplay_protocol.island_layout import on_board
from fowlplay_protocol.replies import State

_LARGEST_BOARD = 32
MOST_ITEMS = 1_000  # of hit points, animals, members, steps or events


def check_common(update: Update[State]) -> None:
    """Checks what all games share. Every check raises ValueError with a clause for a sentence."""
    check_range("size", update.state.size, 1, _LARGEST_BOARD)
    check_range("the number of events", len(update.events), 0, MOST_ITEMS)
    if update.state.phase != "over" and any(isinstance(each, Ended) for each in update.events):
        raise ValueError("the game ends but is not over")


def check_squares(squares: Iterable[Square], state: State) -> None:
    if not all(on_board(square, state.size) for square in squares):
        raise ValueError("a square is off the board")


def check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        wanted = least if least == most else f"from {least} to {most:,}"
        raise ValueError(f"{what} must be {wanted}")
