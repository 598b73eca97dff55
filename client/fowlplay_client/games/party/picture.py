"""A party's island, with one player's secret plan laid over it."""

from dataclasses import dataclass

from msgspec.structs import replace

from fowlplay_client import PartyState
from fowlplay_client.games.island.picture import IslandPicture, arrows_of, draw_cursor, draw_tag
from fowlplay_client.games.island.route import route_of
from fowlplay_client.games.party.plan import CatsPlan, Plan, RoutePlan
from fowlplay_client.screens import palette
from fowlplay_client.screens.canvas import Canvas, Grid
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
            arrows = arrows_of(plan, palette.YOLK)
            for at in arrows.keys() & occupied:
                draw_tag(canvas, grid.box(at), arrows[at][0])
            draw_tag(canvas, grid.box(plan.start), "YOU")
            if self.choosing and not plan.choice and plan.trail[-1] not in occupied:
                draw_cursor(canvas, grid.box(plan.trail[-1]))
        elif self.choosing and isinstance(plan, CatsPlan):
            box = grid.box(plan.cursor)
            if plan.cursor in occupied or plan.cursor in state.safe:
                canvas.fill(box, palette.NIGHT)
                canvas.centre(box, "no" if box.width > 3 else "x", palette.ALARM, bold=True)
            draw_cursor(canvas, box)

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
                marks |= arrows_of(route_of(animal, state), palette.MUTED)
        elif isinstance(plan, RoutePlan):
            marks |= arrows_of(plan, palette.YOLK)
        for at, (mark, ink) in marks.items():
            if at not in taken and max(at) < grid.size and min(at) >= 0:
                mine = ink == palette.YOLK
                canvas.centre(grid.box(at), mark, ink, bold=mine, solid=mine)
