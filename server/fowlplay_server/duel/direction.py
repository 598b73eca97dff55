"""The four ways to face."""

from enum import IntEnum
from typing import get_args

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Facing

_WORDS: tuple[Facing, ...] = get_args(Facing)
_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


class Direction(IntEnum):
    UP = 1
    RIGHT = 2
    DOWN = 3
    LEFT = 4

    @classmethod
    def from_word(cls, word: Facing) -> "Direction":
        return cls[word.upper()]

    @property
    def word(self) -> Facing:
        """Its name on the wire."""
        return _WORDS[self - 1]

    @property
    def opposite(self) -> "Direction":
        return self.turned(2)

    def turned(self, quarters: int) -> "Direction":
        """The direction after that many quarter turns clockwise."""
        return _CLOCKWISE[(self - 1 + quarters) % 4]

    def step(self, start: Square, distance: int = 1) -> Square:
        """The square that far from `start` this way, on the board or off it."""
        down, right = _STEPS[self - 1]
        return start[0] + down * distance, start[1] + right * distance


_CLOCKWISE = tuple(Direction)
