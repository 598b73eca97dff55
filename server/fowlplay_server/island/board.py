"""The island's board: two cats and a bridge, none of which ever moves."""

import random
from itertools import product

from fowlplay_protocol.common import Square
from fowlplay_protocol.island_layout import bridge_of, check_layout, check_size, on_board

EMPTY = "-"
CAT = "C"
BRIDGE = "B"


class Board:
    def __init__(
        self, cat1_row: int, cat1_column: int, cat2_row: int, cat2_column: int, size: int = 9
    ) -> None:
        cats = (cat1_row, cat1_column), (cat2_row, cat2_column)
        check_layout(size, cats)
        self.__size = size
        self.__cats = cats
        self.__cells = {cats[0]: CAT, cats[1]: CAT, bridge_of(size): BRIDGE}

    @property
    def size(self) -> int:
        return self.__size

    @property
    def cats(self) -> tuple[Square, Square]:
        return self.__cats

    @property
    def bridge(self) -> Square:
        return bridge_of(self.__size)

    def get_board_cell(self, r: int, c: int) -> str:
        """Returns `C` for a cat, `B` for the bridge, or `-`. Raises IndexError off the board."""
        if not on_board((r, c), self.__size):
            raise IndexError(f"({r}, {c}) is off a board of size {self.__size}.")
        return self.__cells.get((r, c), EMPTY)

    def __str__(self) -> str:
        lines = range(self.__size)
        return "\n".join(" ".join(self.get_board_cell(r, c) for c in lines) for r in lines)


def random_cats(size: int, rng: random.Random) -> tuple[Square, Square]:
    """Picks two different squares on which cats are allowed."""
    check_size(size)
    free = [(r, c) for r, c in product(range(size), repeat=2) if (r, c) != bridge_of(size)]
    first, second = rng.sample(free, 2)
    return first, second
