"""A duel's board, drawn from a state and the events that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fowlplay_client import DuelState
from fowlplay_client.screens import palette
from fowlplay_client.screens.animation import Motion
from fowlplay_client.screens.canvas import Box, Canvas, Grid
from fowlplay_client.screens.sprites import CHICKENS, EGGS, INKS
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import ChickenState, Facing
from fowlplay_protocol.events import Event, Fired, Healed, Hit, Idled, Moved, Pushed

ARROWS: dict[Facing, str] = {"left": "◄", "up": "▲", "down": "▼", "right": "►"}
_GUTTER = 3
_TALLEST = 6


class Side(NamedTuple):
    colour: str
    tint: str  # of the squares that it aims at
    mark: str  # on those squares


NEAR = Side(palette.BLUE, palette.BLUE_TINT, "+")
FAR = Side(palette.ORANGE, palette.ORANGE_TINT, "!")


def side_of(seat: int, viewer: int | None) -> Side:
    """Returns a seat's colours. The viewer's seat is the near side, and seat 0 for a watcher."""
    return NEAR if seat == (viewer or 0) else FAR


@dataclass(frozen=True)
class DuelPicture:
    state: DuelState
    viewer: int | None = None
    events: Sequence[Event] = ()
    earlier: Sequence[Event] = ()  # of the turn before, whose traces stay too
    motion: Motion = field(default=Motion(), kw_only=True)

    def draw(self, width: int, height: int, mono: bool = False) -> Canvas | None:
        size = self.state.size
        for lines in range(_TALLEST, 0, -1):
            columns = 2 * lines + 1
            if _GUTTER + size * columns <= width and 1 + size * lines <= height:
                canvas = Canvas(_GUTTER + size * columns, 1 + size * lines, mono)
                self._draw(canvas, Grid(size, Box(_GUTTER, 1, columns, lines)))
                return canvas
        return None

    def _draw(self, canvas: Canvas, grid: Grid) -> None:
        chickens = [(seat, c) for seat, c in enumerate(self.state.chickens) if c]
        shifts = self.motion.shifts
        standing = {(c.row, c.col) for seat, c in chickens if seat not in shifts}
        hit = {event.seat for event in self._recent if isinstance(event, Hit)}
        struck = {(c.row, c.col) for seat, c in chickens if seat in hit}
        aiming = chickens if self.state.phase != "over" else []
        traces = self._traces()
        canvas.number(grid, palette.MUTED)

        def aimed_by(square: Square) -> list[Side]:
            return [side_of(seat, self.viewer) for seat, c in aiming if square in c.aim]

        for square in grid.squares():
            box, sides = grid.box(square), aimed_by(square)
            canvas.fill(box, palette.STRUCK if square in struck else _background(square, sides))
            if square in standing:
                continue
            if square in self.state.eggs:
                _draw_egg(canvas, box, sides)
            else:
                _draw_empty(canvas, box, sides, traces.get(square))
        for seat, chicken in chickens:
            square = chicken.row, chicken.col
            box = grid.box(square, shifts.get(seat, (0, 0)))
            self._draw_chicken(canvas, box, seat, chicken, aimed_by(square))
        self.motion.draw_effects(canvas, grid)

    @property
    def _recent(self) -> list[Event]:
        return [*self.earlier, *self.events]

    def _traces(self) -> dict[Square, tuple[str, str]]:
        """Returns footprints and where shots fell, so that an instant reply can still be seen."""
        traces: dict[Square, tuple[str, str]] = {}
        for event in self._recent:
            if isinstance(event, Moved | Pushed):
                colour = side_of(event.seat, self.viewer).colour
                traces |= dict.fromkeys(_between(event.start, event.end), ("∙∙∙", colour))
            elif isinstance(event, Fired):
                traces |= dict.fromkeys(event.squares, (">*<", palette.YOLK))
        return traces

    def _draw_chicken(
        self, canvas: Canvas, box: Box, seat: int, chicken: ChickenState, aimed_by: list[Side]
    ) -> None:
        colour = side_of(seat, self.viewer).colour if chicken.hp else palette.MUTED
        breast = box
        if box.height > 1:
            pose = CHICKENS[min(box.height, max(CHICKENS))][chicken.facing]
            breast = canvas.paint(box, pose.sprite, {**INKS, "B": colour}).row(pose.breast)
        badge = f"{seat + 1}{ARROWS[chicken.facing] if chicken.hp else 'x'}"
        idle = chicken.idle_warning and self.state.phase != "over"
        mark = aimed_by[0].mark if aimed_by else "z" if idle else " "
        canvas.centre(breast, badge + mark, colour, bold=True, solid=True)
        change = self._change_in_hp(seat) or ("zz" if idle else None)
        if box.height > 1 and change:
            x = box.x + (box.width - len(change) if chicken.facing == "left" else 0)
            canvas.fill(Box(x, box.y, len(change), 1), palette.NIGHT)
            canvas.write(x, box.y, change, palette.CHALK, bold=True)

    def _change_in_hp(self, seat: int) -> str | None:
        for event in reversed(self._recent):
            match event:
                case Healed(seat=who, amount=amount) if who == seat:
                    return f"+{amount}"
                case Hit(seat=who, damage=damage) | Idled(seat=who, damage=damage) if who == seat:
                    return None if isinstance(event, Idled) and not damage else f"-{damage}"
        return None


def _background(square: Square, aimed_by: list[Side]) -> str:
    if not aimed_by:
        return palette.GRASS[sum(square) % 2]
    return aimed_by[0].tint if len(aimed_by) == 1 else palette.CROSSFIRE


def _draw_empty(
    canvas: Canvas, box: Box, aimed_by: list[Side], trace: tuple[str, str] | None
) -> None:
    if aimed_by:
        colour = aimed_by[0].colour if len(aimed_by) == 1 else palette.CHALK
        if box.height > 1:
            gap = " " * (box.width - 2)
            canvas.centre(box.row(0), f"┌{gap}┐", colour)
            canvas.centre(box.row(-1), f"└{gap}┘", colour)
        canvas.centre(box, "".join(side.mark for side in aimed_by), colour, bold=True)
    if trace and (box.height > 1 or not aimed_by):
        canvas.centre(box.row(-1) if aimed_by else box, *trace, bold=True)
    elif canvas.mono and not aimed_by:
        canvas.centre(box, "·", palette.MUTED)


def _draw_egg(canvas: Canvas, box: Box, aimed_by: list[Side]) -> None:
    """Draws an egg, with the marks of those who aim at its square."""
    marks = "".join(side.mark for side in aimed_by)
    if box.height == 1:
        canvas.centre(box, f"o{marks}", palette.SHELL, bold=True)
        return
    if canvas.mono:  # a silhouette would pass for a chicken
        middle = box.centred(box.width, 2)
        canvas.centre(middle.row(0), "_", palette.SHELL, bold=True)
        canvas.centre(middle.row(1), f"({marks or '_'})", palette.SHELL, bold=True)
        return
    lines = EGGS[min(box.height, max(EGGS))]
    shell = box.centred(len(lines[0]), len(lines))
    for y, line in enumerate(lines, shell.y):
        for x, part in enumerate(line, shell.x):
            canvas.write(x, y, part.replace("█", " "), palette.SHELL, solid=part == "█")
    if marks:
        canvas.centre(shell.row(len(lines) // 2), marks, palette.SHELL, bold=True, solid=True)


def _between(start: Square, end: Square) -> list[Square]:
    (top, bottom), (left, right) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return [(row, col) for row in range(top, bottom + 1) for col in range(left, right + 1)]
