"""An island in its sea, drawn from a state."""

from collections import defaultdict
from dataclasses import dataclass

from fowlplay_client import IslandState
from fowlplay_client.screens import palette
from fowlplay_client.screens.canvas import Box, Canvas, Grid
from fowlplay_client.screens.sprites import CATS, INKS
from fowlplay_protocol.common import Square
from fowlplay_protocol.island import AnimalState, Fate

FATE_MARKS: dict[Fate, str] = {"eaten": "†", "escaped": "✓", "drowned": "≈", "starved": "…"}
CAT_COLOUR = palette.ORANGE
_COATS = ("#f2efe6", "#8fd0fa", "#f0e442", "#e3a6cb", "#7fdcc0", "#c3b8ff")
_LEFT, _RIGHT = 3, 2  # columns of sea
_TALLEST = 5

Numbered = tuple[int, AnimalState]


def coat(number: int) -> str:
    return _COATS[(number - 1) % len(_COATS)]


@dataclass(frozen=True)
class IslandPicture:
    state: IslandState

    def draw(self, width: int, height: int, mono: bool = False) -> Canvas | None:
        size = self.state.size
        for lines in range(_TALLEST, 0, -1):
            columns = max(3, 2 * lines)
            across, down = _LEFT + size * columns + _RIGHT, 1 + size * lines
            if across <= width and down <= height:
                spare = min(height - down, 2 * lines - 1), min(width - across, 2 * (lines - 1))
                canvas = Canvas(across + spare[1], down + spare[0], mono, palette.SEA)
                first = Box(_LEFT + spare[1] // 2, 1 + spare[0] // 2, columns, lines)
                self._draw(canvas, Grid(size, first))
                return canvas
        return None

    def _draw(self, canvas: Canvas, grid: Grid) -> None:
        state = self.state
        _draw_waves(canvas, grid)
        canvas.number(grid, palette.CHALK)
        crowds: dict[Square, list[Numbered]] = defaultdict(list)
        for number, animal in enumerate(state.animals, 1):
            crowds[animal.row, animal.col].append((number, animal))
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
                _draw_animals(canvas, box, crowd)
            elif canvas.mono:
                canvas.centre(box, "-", palette.MUTED)


def _draw_waves(canvas: Canvas, grid: Grid) -> None:
    for y in range(canvas.height):
        for x in range(y * 3 % 7, canvas.width, 7):
            by_the_numbers = y == grid.first.y - 1 or grid.first.x - _LEFT <= x < grid.first.x
            if not by_the_numbers:
                canvas.write(x, y, "~", palette.WAVE)


def _draw_cat(canvas: Canvas, box: Box) -> None:
    if box.height == 1:
        canvas.centre(box, "CAT", CAT_COLOUR, bold=True)
    elif box.height == 2:
        canvas.centre(box.row(0), "▙▄▄▟", CAT_COLOUR)
        canvas.centre(box.row(1), "=••=", CAT_COLOUR, bold=True, solid=True)
    else:
        canvas.paint(box, CATS[min(box.height, max(CATS))], {**INKS, "B": CAT_COLOUR})


def _draw_bridge(canvas: Canvas, box: Box) -> None:
    """It runs from its square across the water."""
    canvas.fill(box, palette.TIMBER)
    for line in range(box.height):
        plank = "╪" if line in (0, box.height - 1) else "│"
        canvas.centre(box.row(line), plank * box.width, palette.PLANK)
    label = "BRIDGE" if box.width >= len("BRIDGE") else " B "
    canvas.centre(box, label, palette.CHALK, bold=True)


def _draw_tally(canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
    """How many ended here. The cat or the bridge stays in sight."""
    if crowd and (fate := crowd[0][1].fate) and box.height > 1:
        tally = f"{FATE_MARKS[fate]}{len(crowd)}"
        place = box.row(0 if fate == "eaten" else -1).centred(len(tally), 1)
        canvas.fill(place, palette.NIGHT)
        canvas.centre(place, tally, palette.CHALK, bold=True)


def _draw_animals(canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
    """The living hide the dead, and several on one square are counted."""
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
    else:
        canvas.centre(token, label.center(min(box.width, 4)), colour, bold=True, solid=True)
    if box.height > 1:
        names = animal.name if alone else ",".join(str(number) for number, _ in crowd)
        if alone or len(names) <= box.width:
            ink = palette.MUTED if animal.fate else colour
            canvas.name(token._replace(y=token.y + 1), names, ink)
