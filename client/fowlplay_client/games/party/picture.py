"""A party's island, with one player's secret plan laid over it."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from fowlplay_client import PartyState
from fowlplay_client.games.island.panel import STEP_ARROWS
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_client.games.party.plan import CatsPlan, Plan, RoutePlan, route_of
from fowlplay_client.screens import palette
from fowlplay_client.screens.canvas import Box, Canvas, Grid
from fowlplay_protocol.common import Square

_SAND = "#4d5238"


@dataclass(frozen=True)
class PartyPicture(IslandPicture):
    state: PartyState
    plan: Plan | None = None
    choosing: bool = False

    def _draw(self, canvas: Canvas, grid: Grid) -> None:
        state, plan = self.state, self.plan
        cats = [*state.cats, *(plan.cats if isinstance(plan, CatsPlan) else ())]
        IslandPicture(replace(state, cats=cats), motion=self.motion)._draw(canvas, grid)
        occupied = self._under_animals()
        self._draw_ground(canvas, grid, {state.bridge, *cats, *occupied})
        self.motion.draw_effects(canvas, grid)
        if state.stage == "planning" and isinstance(plan, RoutePlan):
            arrows = _arrows(plan, palette.YOLK)
            for at in arrows.keys() & occupied:
                _draw_tag(canvas, grid.box(at), arrows[at][0])
            _draw_tag(canvas, grid.box(plan.start), "YOU")
            if self.choosing and not plan.choice and plan.trail[-1] not in occupied:
                _draw_cursor(canvas, grid.box(plan.trail[-1]))
        elif self.choosing and isinstance(plan, CatsPlan):
            box = grid.box(plan.cursor)
            if plan.cursor in occupied or plan.cursor in state.safe:
                canvas.fill(box, palette.NIGHT)
                canvas.centre(box, "no" if box.width > 3 else "x", palette.ALARM, bold=True)
            _draw_cursor(canvas, box)

    def _under_animals(self) -> set[Square]:
        """Returns the squares that animals cover. One that is in mid-step covers two."""
        squares = set()
        for index, animal in enumerate(self.state.animals):
            down, right = self.motion.shifts.get(index, (0, 0))
            for whole in (math.floor, math.ceil):
                squares.add((animal.row + whole(down), animal.col + whole(right)))
        return squares

    def _draw_ground(self, canvas: Canvas, grid: Grid, taken: set[Square]) -> None:
        """Draws the safe squares, the player's route, and after a walk everybody's routes."""
        state, plan = self.state, self.plan
        marks: dict[Square, tuple[str, str]] = {}
        for at in grid.squares():
            if at in state.safe and at not in taken:
                canvas.fill(grid.box(at), _SAND)
                marks[at] = "safe" if grid.first.width > 3 else "ok", palette.SHELL
        if state.stage == "scores":
            for animal in state.animals:
                marks |= _arrows(route_of(animal, state), palette.MUTED)
        elif isinstance(plan, RoutePlan):
            marks |= _arrows(plan, palette.YOLK)
        for at, (mark, ink) in marks.items():
            if at not in taken and max(at) < grid.size and min(at) >= 0:
                mine = ink == palette.YOLK
                canvas.centre(grid.box(at), mark, ink, bold=mine, solid=mine)


def _arrows(route: RoutePlan, ink: str) -> dict[Square, tuple[str, str]]:
    """Returns an arrow for each square of a route. The last square repeats the last move."""
    ways = (route.moves + route.moves[-1:]).translate(STEP_ARROWS)
    return {at: (f" {way} ", ink) for at, way in zip(route.trail, ways, strict=False)}


def _draw_tag(canvas: Canvas, box: Box, text: str) -> None:
    """Draws a label over the line where an animal's name would be."""
    canvas.fill(box.row(-1), palette.NIGHT)
    canvas.centre(box.row(-1), text.center(box.width), palette.YOLK, bold=True, solid=True)


def _draw_cursor(canvas: Canvas, box: Box) -> None:
    sides = ["[]"] if box.height == 1 else ["┏┓", *["┃┃"] * (box.height - 2), "┗┛"]
    for y, both in enumerate(sides, box.y):
        canvas.write(box.x, y, both[0], palette.CHALK, bold=True)
        canvas.write(box.x + box.width - 1, y, both[1], palette.CHALK, bold=True)
