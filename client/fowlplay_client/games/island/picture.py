"""An island in its sea, drawn from a state."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from fowlplay_client import IslandState
from fowlplay_client.games.island.route import Route
from fowlplay_client.screens import palette
from fowlplay_client.screens.animation import Motion
from fowlplay_client.screens.canvas import Box, Canvas, Grid, Point
from fowlplay_client.screens.sprites import ANIMALS, CATS, INKS
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState, Fate

FATE_MARKS: dict[Fate, str] = {"eaten": "†", "escaped": "✓", "drowned": "≈", "starved": "…"}
STEP_ARROWS = str.maketrans("UDLR", "↑↓←→")
CAT_COLOUR = palette.ORANGE
_LEFT, _RIGHT = 3, 2  # columns of sea
_TALLEST = 5

Numbered = tuple[int, AnimalState]


def coat(number: int) -> str:
    return palette.COATS[(number - 1) % len(palette.COATS)]


@dataclass(frozen=True)
class IslandPicture:
    state: IslandState
    motion: Motion = field(default=Motion(), kw_only=True)
    _drawn_on: list[Grid] = field(default_factory=list, compare=False, kw_only=True)

    def square_at(self, x: int, y: int) -> Square | None:
        """Returns the square at a position in the latest drawing, if there is one."""
        for size, first in self._drawn_on:
            row, col = (y - first.y) // first.height, (x - first.x) // first.width
            if 0 <= row < size and 0 <= col < size:
                return row, col
        return None

    def draw(self, width: int, height: int, mono: bool = False) -> Canvas | None:
        size = self.state.size
        for lines in range(_TALLEST, 0, -1):
            columns = max(3, 2 * lines)
            across, down = _LEFT + size * columns + _RIGHT, 1 + size * lines
            if across <= width and down <= height:
                more_sea = min(width - across, 4 * lines)
                canvas = Canvas(across + more_sea, height, mono, palette.SEA)
                first = Box(_LEFT + more_sea // 2, 1 + (height - down) // 2, columns, lines)
                self._drawn_on[:] = [grid := Grid(size, first)]
                self._draw(canvas, grid)
                return canvas
        return None

    def _draw(self, canvas: Canvas, grid: Grid) -> None:
        state = self.state
        _draw_waves(canvas, grid)
        canvas.number(grid, palette.CHALK)
        crowds: dict[Square, list[Numbered]] = defaultdict(list)
        walking: dict[tuple[Square, Point], list[Numbered]] = defaultdict(list)
        for at, animal in enumerate(state.animals):
            square, shift = (animal.row, animal.col), self.motion.shifts.get(at)
            (walking[square, shift] if shift else crowds[square]).append((at + 1, animal))
        for square in grid.squares():
            box, crowd = grid.box(square), crowds[square]
            canvas.fill(box, palette.GRASS[sum(square) % 2])
            if square in state.cats:
                _draw_cat(canvas, box)
                _draw_tally(canvas, box, crowd)
            elif square == state.bridge:
                _draw_bridge(canvas, box._replace(width=canvas.width - box.x))
                _draw_tally(canvas, box._replace(width=canvas.width - box.x), crowd)
            elif crowd:
                self._draw_animals(canvas, box, crowd)
            elif canvas.mono:
                canvas.centre(box, "-", palette.MUTED)
        for (square, shift), crowd in walking.items():
            self._draw_animals(canvas, grid.box(square, shift), crowd)
        self.motion.draw_effects(canvas, grid)

    def _under_animals(self, only_living: bool = False) -> set[Square]:
        """Returns the squares that animals cover. One that is in mid-step covers two."""
        squares = set()
        for index, animal in enumerate(self.state.animals):
            if only_living and animal.fate:
                continue
            down, right = self.motion.shifts.get(index, (0, 0))
            for whole in (math.floor, math.ceil):
                squares.add((animal.row + whole(down), animal.col + whole(right)))
        return squares

    def _draw_animals(self, canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
        """Draws the animals on one square. The living hide the dead, and several are a count."""
        crowd = [each for each in crowd if not each[1].fate] or crowd
        (number, animal), alone = crowd[0], len(crowd) == 1
        colour = coat(number) if alone else palette.CHALK
        label = str(number) if alone else f"x{len(crowd)}"
        if animal.fate and alone and len(label) < box.width:
            label += FATE_MARKS[animal.fate]
        if len(label) > box.width:
            label = "99+"
        token = box.centred(box.width, min(box.height, 2)).row(0)
        if animal.fate:
            canvas.centre(token, label, colour)
        elif box.height > min(ANIMALS):
            sprite = ANIMALS[min(box.height - 1, max(ANIMALS))]
            body = canvas.paint(box._replace(height=box.height - 1), sprite, {**INKS, "B": colour})
            canvas.centre(body.row(1)._replace(width=body.width - 1), label, colour, solid=True)
            token = body.row(-1)._replace(x=box.x, width=box.width)
        else:
            canvas.centre(token, label.center(min(box.width, 4)), colour, bold=True, solid=True)
        if box.height > 1:
            names = animal.name if alone else "+".join(str(number) for number, _ in crowd)
            if alone or len(names) <= box.width:
                ink = palette.MUTED if animal.fate else colour
                canvas.name(token._replace(y=token.y + 1), names, ink)


def arrows_of(route: Route, ink: str) -> dict[Square, tuple[str, str]]:
    """Returns an arrow for each square of a route. The last square repeats the last move."""
    ways = (route.moves + route.moves[-1:]).translate(STEP_ARROWS)
    return {at: (f" {way} ", ink) for at, way in zip(route.trail, ways, strict=False)}


def draw_tag(canvas: Canvas, box: Box, text: str) -> None:
    """Draws a label over the line where an animal's name would be."""
    canvas.fill(box.row(-1), palette.NIGHT)
    canvas.centre(box.row(-1), text.center(box.width), palette.YOLK, bold=True, solid=True)


def draw_cursor(canvas: Canvas, box: Box) -> None:
    sides = ["[]"] if box.height == 1 else ["┏┓", *["┃┃"] * (box.height - 2), "┗┛"]
    for y, both in enumerate(sides, box.y):
        canvas.write(box.x, y, both[0], palette.CHALK, bold=True)
        canvas.write(box.x + box.width - 1, y, both[1], palette.CHALK, bold=True)


def _draw_waves(canvas: Canvas, grid: Grid) -> None:
    """Draws waves on the sea, clear of the row and column numbers."""
    x, y, width, height = grid.first
    across, down = range(x - _LEFT, x + grid.size * width), range(y - 1, y + grid.size * height)
    for line in range(canvas.height):
        for column in range(line * 4 % 11, canvas.width, 11):
            if column not in across or line not in down:
                canvas.write(column, line, "~", palette.WAVE)


def _draw_cat(canvas: Canvas, box: Box) -> None:
    if box.height == 1:
        canvas.centre(box, "CAT", CAT_COLOUR, bold=True)
    elif box.height == 2:
        canvas.centre(box.row(0), "▙▄▄▟", CAT_COLOUR)
        canvas.centre(box.row(1), "=••=", CAT_COLOUR, bold=True, solid=True)
    else:
        canvas.paint(box, CATS[min(box.height, max(CATS))], {**INKS, "B": CAT_COLOUR})


def _draw_bridge(canvas: Canvas, box: Box) -> None:
    """Draws the bridge, from its square across the water."""
    canvas.fill(box, palette.TIMBER)
    for line in range(box.height):
        plank = "╪" if line in (0, box.height - 1) else "│"
        canvas.centre(box.row(line), plank * box.width, palette.PLANK)
    label = "BRIDGE" if box.width >= len("BRIDGE") else " B "
    canvas.centre(box, label, palette.CHALK, bold=True)


def _draw_tally(canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
    """Draws how many animals ended on a cat or the bridge, without hiding it."""
    if crowd and (fate := crowd[0][1].fate) and box.height > 1:
        tally = f"{FATE_MARKS[fate]}{len(crowd)}"
        place = box.row(0 if fate == "eaten" else -1).centred(len(tally), 1)
        canvas.fill(place, palette.NIGHT)
        canvas.centre(place, tally, palette.CHALK, bold=True)
