"""A duel's board, drawn from a state and the events that led to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fowlplay_client import DuelState
from fowlplay_client.games.duel.eggs import SHARED_FUSE, Fuse, draw_egg, draw_fuse_egg
from fowlplay_client.games.duel.text import hit_ways
from fowlplay_client.screens import palette
from fowlplay_client.screens.animation import Motion
from fowlplay_client.screens.canvas import Box, Canvas, Grid
from fowlplay_client.screens.sprites import CHICKENS, INKS
from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import ChickenState, Facing
from fowlplay_protocol.events import Burned, Event, Fired, Healed, Hit, Idled, Moved, Pushed

ARROWS: dict[Facing, str] = {"left": "◄", "up": "▲", "down": "▼", "right": "►"}
THIN_ARROWS: dict[Facing, str] = {"left": "←", "up": "↑", "down": "↓", "right": "→"}
_GUTTER = 3
_TALLEST = 6


class Side(NamedTuple):
    colour: str
    tint: str  # of the squares that it aims at
    mark: str  # on those squares
    shell: tuple[str, str]  # these two are for the eggs of its fuse
    cord: tuple[str, str]


NEAR = Side(palette.BLUE, palette.BLUE_TINT, "+", ("(", ")"), ("─", "│"))
FAR = Side(palette.ORANGE, palette.ORANGE_TINT, "!", ("[", "]"), ("═", "║"))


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
        is_refuted = self.state.puzzle and all(chicken.hp for _, chicken in chickens)
        aiming = chickens if self.state.phase != "over" or is_refuted else []
        traces, fuses = self._traces(), self._fuses()
        joined = {*fuses, *standing}
        canvas.number(grid, palette.MUTED)

        def aimed_by(square: Square) -> list[Side]:
            return [side_of(seat, self.viewer) for seat, c in aiming if square in c.aim]

        for square in grid.squares():
            box, sides = grid.box(square), aimed_by(square)
            canvas.fill(box, palette.STRUCK if square in struck else _background(square, sides))
            if square in standing:
                continue
            marks = "".join(side.mark for side in sides)
            if square not in self.state.eggs:
                _draw_empty(canvas, box, sides, traces.get(square))
            elif square in fuses:
                draw_fuse_egg(canvas, box, marks, fuses[square], square, joined)
            else:
                draw_egg(canvas, box, marks)
        self._mark_hits(canvas, grid)
        if aiming:
            self._mark_targets(canvas, grid)
        for seat, chicken in chickens:
            square = chicken.row, chicken.col
            box = grid.box(square, shifts.get(seat, (0, 0)))
            self._draw_chicken(canvas, box, seat, chicken, aimed_by(square))
        self.motion.draw_effects(canvas, grid)

    @property
    def _recent(self) -> list[Event]:
        return [*self.earlier, *self.events]

    def _fuses(self) -> dict[Square, Fuse]:
        """Returns the look of each egg that is in a fuse."""
        fuses: dict[Square, Fuse] = {}
        for seat, chicken in enumerate(self.state.chickens):
            side = side_of(seat, self.viewer)
            own = Fuse(str(seat + 1), side.colour, side.shell, side.cord)
            for egg in chicken.fuse if chicken else ():
                fuses[egg] = SHARED_FUSE if egg in fuses else own
        return fuses

    def _mark_hits(self, canvas: Canvas, grid: Grid) -> None:
        """Draws arrows from where a shot struck to the chicken that it hurt."""
        for way in hit_ways(self.state, self._recent):
            for step, (at, direction) in enumerate(way.items()):
                arrow, box = THIN_ARROWS[direction], grid.box(at).row(-1)
                label = arrow * 3 if step else f"*{arrow}*"
                canvas.fill(box.centred(len(label), 1), palette.NIGHT)
                canvas.centre(box, label, palette.YOLK, bold=True, solid=not step)

    def _mark_targets(self, canvas: Canvas, grid: Grid) -> None:
        """Labels the egg at which each chicken's shot would meet its rival's fuse."""
        chickens, targets = self.state.chickens, dict[Square, list[Side]]()
        for seat, (shooter, rival) in enumerate((chickens, chickens[::-1])):
            met = [at for at in shooter.aim if at in rival.fuse] if shooter and rival else []
            if met and met[0] in self.state.eggs:  # not once it has burnt, in an animation
                targets.setdefault(met[0], []).append(side_of(seat, self.viewer))
        for at, sides in targets.items():
            word, box = "HIT" if grid.first.height > 1 else "*", grid.box(at).row(0)
            label = f"{sides[0].mark}{word}{sides[-1].mark}"
            canvas.fill(box.centred(len(label), 1), palette.NIGHT)
            colour = sides[0].colour if len(sides) == 1 else palette.CHALK
            canvas.centre(box, label, colour, bold=True, solid=True)

    def _traces(self) -> dict[Square, tuple[str, str]]:
        """Returns footprints, misses and ashes, so that an instant reply can still be seen."""
        traces: dict[Square, tuple[str, str]] = {}
        for event in self._recent:
            if isinstance(event, Moved | Pushed):
                colour = side_of(event.seat, self.viewer).colour
                traces |= dict.fromkeys(_between(event.start, event.end), ("∙∙∙", colour))
            elif isinstance(event, Fired) and not event.hit:
                traces |= dict.fromkeys(event.squares, (">*<", palette.YOLK))
            elif isinstance(event, Burned):
                traces |= dict.fromkeys(event.squares, ("░░░", palette.MUTED))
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


def _between(start: Square, end: Square) -> list[Square]:
    (top, bottom), (left, right) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return [(row, col) for row in range(top, bottom + 1) for col in range(left, right + 1)]
