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

    def __init__(self, number: int) -> None:
        self.word = _WORDS[number - 1]  # its name on the wire
        self._down, self._right = _STEPS[number - 1]

    @classmethod
    def from_word(cls, word: Facing) -> "Direction":
        return _CLOCKWISE[_WORDS.index(word)]

    @property
    def opposite(self) -> "Direction":
        return self.turned(2)

    def turned(self, quarters: int) -> "Direction":
        """Returns the direction after that many quarter turns clockwise."""
        return _CLOCKWISE[(self - 1 + quarters) % 4]

    def step(self, start: Square, distance: int = 1) -> Square:
        """Returns the square that far from `start` this way, on the board or off it."""
        return start[0] + self._down * distance, start[1] + self._right * distance


_CLOCKWISE = tuple(Direction)
