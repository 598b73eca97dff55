"""A grid of characters to draw boards on, with sprites at two pixels a character."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from fowlplay_client.screens.palette import CHALK, NIGHT
from fowlplay_protocol.common import Square

Sprite = Sequence[str]
"""Rows of pixels. Each letter names an ink, and a dot is transparent."""

Point = tuple[float, float]
"""A row and a column, which may lie between squares."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def centred(self, width: int, height: int) -> "Box":
        x, y = self.x + (self.width - width) // 2, self.y + (self.height - height) // 2
        return Box(x, y, width, height)

    def row(self, index: int) -> "Box":
        """Returns one line of the box. A negative index counts from the bottom."""
        return Box(self.x, self.y + index % self.height, self.width, 1)


class Grid(NamedTuple):
    """Where a board's squares are. `first` is square 0,0."""

    size: int
    first: Box

    def box(self, at: Point, shift: Point = (0, 0)) -> Box:
        x, y, width, height = self.first
        down, across = round((at[0] + shift[0]) * height), round((at[1] + shift[1]) * width)
        return Box(x + across, y + down, width, height)

    def squares(self) -> list[Square]:
        return [(row, col) for row in range(self.size) for col in range(self.size)]


class _CellStyle(NamedTuple):
    ink: str
    background: str
    bold: bool = False
    reverse: bool = False


@cache
def _style(style: _CellStyle) -> Style:
    return Style(color=style.ink, bgcolor=style.background, bold=style.bold, reverse=style.reverse)


class Canvas:
    """A grid of coloured characters. It clips what falls outside, and `mono` draws silhouettes."""

    def __init__(
        self, width: int, height: int, mono: bool = False, background: str = NIGHT
    ) -> None:
        self.width, self.height, self.mono = width, height, mono
        blank = (" ", _CellStyle(CHALK, background))
        self._cells = {(x, y): blank for y in range(height) for x in range(width)}
        self._names: dict[tuple[int, int], range] = {}  # the columns of the name that is there

    def fill(self, box: Box, background: str) -> None:
        for y in range(box.y, box.y + box.height):
            for x in range(box.x, box.x + box.width):
                self._put(x, y, " ", _CellStyle(CHALK, background))

    def write(
        self, x: int, y: int, text: str, ink: str, *, bold: bool = False, solid: bool = False
    ) -> None:
        """Writes characters that are one column wide. `solid` draws them in reverse."""
        for at, character in enumerate(text, x):
            self._put(at, y, character, _CellStyle(ink, self._background(at, y), bold, solid))

    def centre(
        self, box: Box, text: str, ink: str, *, bold: bool = False, solid: bool = False
    ) -> None:
        x, y, _, _ = box.centred(len(text), 1)
        self.write(x, y, text, ink, bold=bold, solid=solid)

    def name(self, box: Box, text: str, ink: str) -> None:
        """Writes a user's text, cut to fit. Drawing over any part of it later erases all of it."""
        text = set_cell_size(text, min(cell_len(text), box.width))
        x, y, width, _ = box.centred(cell_len(text), 1)
        columns = range(x, x + width)
        if all((at, y) in self._cells for at in columns):
            for at in columns:
                self._put(at, y, text if at == x else "", _CellStyle(ink, self._background(x, y)))
            self._names |= {(at, y): columns for at in columns}

    def paint(self, box: Box, sprite: Sprite, inks: Mapping[str, str]) -> Box:
        """Draws `sprite` in the middle of `box`, and returns the box that it covers."""
        place = box.centred(len(sprite[0]), len(sprite) // 2)
        shown = {key: ink for key, ink in inks.items() if not (self.mono and ink == NIGHT)}
        for y, rows in enumerate(zip(sprite[::2], sprite[1::2], strict=True), place.y):
            for x, (top, bottom) in enumerate(zip(*rows, strict=True), place.x):
                self._pixels(x, y, shown.get(top), shown.get(bottom))
        return place

    def number(self, grid: Grid, ink: str) -> None:
        """Draws row numbers left of the board, and column numbers above it."""
        for index in range(grid.size):
            top, left = grid.box((0, index)), grid.box((index, 0)).centred(grid.first.width, 1)
            self.centre(Box(top.x, top.y - 1, top.width, 1), str(index), ink)
            self.write(left.x - 1 - len(str(index)), left.y, str(index), ink)

    def text(self) -> Text:
        text = Text(no_wrap=True, overflow="crop")
        for y in range(self.height):
            text.append("\n" if y else "")
            text.append_tokens((segment.text, segment.style) for segment in self.line(y))
        return text

    def line(self, y: int) -> list[Segment]:
        runs = groupby((self._cells[x, y] for x in range(self.width)), key=lambda cell: cell[1])
        return [Segment("".join(sign for sign, _ in run), _style(style)) for style, run in runs]

    def _pixels(self, x: int, y: int, top: str | None, bottom: str | None) -> None:
        background = self._background(x, y)
        if top and bottom and (self.mono or top == bottom):
            self._put(x, y, " ", _CellStyle(top, NIGHT, reverse=True))  # some fonts' █ leaves seams
        elif bottom:
            self._put(x, y, "▄", _CellStyle(bottom, top or background))
        elif top:
            self._put(x, y, "▀", _CellStyle(top, background))

    def _background(self, x: int, y: int) -> str:
        return self._cells[x, y][1].background if (x, y) in self._cells else NIGHT

    def _put(self, x: int, y: int, character: str, style: _CellStyle) -> None:
        for at in self._names.get((x, y), ()):
            self._cells[at, y] = (" ", self._cells[at, y][1])
            del self._names[at, y]
        if (x, y) in self._cells:
            self._cells[x, y] = (character, style)
