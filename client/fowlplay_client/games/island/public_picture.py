"""The public island, with its clues and one watcher's route."""

import os
import sys
from dataclasses import dataclass

from fowlplay_client.games.island.picture import (
    IslandPicture,
    Numbered,
    arrows_of,
    coat,
    draw_cursor,
)
from fowlplay_client.games.island.route import Route
from fowlplay_client.games.island.watcher import footprints
from fowlplay_client.screens.canvas import Box, Canvas, Grid
from fowlplay_client.screens.palette import ALARM, CHALK, MUTED, YOLK
from fowlplay_protocol.island import FARM_ANIMALS

LONG_GRASS, BLADES = "ψψ", "#7fb85a"


def shows_emoji() -> bool:
    """Returns False for the consoles that have no emoji, unless FOWLPLAY_EMOJI says otherwise."""
    if setting := os.environ.get("FOWLPLAY_EMOJI"):
        return setting != "0"
    is_old_windows_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    return not is_old_windows_console and os.environ.get("TERM") != "linux"


@dataclass(frozen=True)
class PublicPicture(IslandPicture):
    viewer: str = ""
    route: Route | None = None
    is_drawing: bool = False
    emoji: bool = True

    def _draw(self, canvas: Canvas, grid: Grid) -> None:
        super()._draw(canvas, grid)
        state, route = self.state, self.route
        taken = {state.bridge, *state.cats, *self._under_animals(only_living=True)}
        marks = dict.fromkeys(state.grass, (LONG_GRASS, BLADES))
        marks |= dict.fromkeys(footprints(state), ("∴", MUTED))
        marks |= dict.fromkeys(state.starts, ("⚑", CHALK))
        if route and route.moves:
            marks |= arrows_of(route, YOLK)
        for at, (mark, ink) in marks.items():
            if at not in taken:
                canvas.centre(grid.box(at).row(0), mark, ink, bold=True, solid=ink == YOLK)
        for at in state.shivers:
            box = grid.box(at)
            is_shared = at in taken or bool(route and at in route.trail)
            place = box.row(-1) if is_shared else box.row(0)
            place = place._replace(width=1) if is_shared and box.height == 1 else place
            canvas.centre(place, "!".center(place.width), ALARM, bold=True, solid=True)
        if route and self.is_drawing and not route.arrives:
            draw_cursor(canvas, grid.box(route.trail[-1]))
        self.motion.draw_effects(canvas, grid)

    def _draw_animals(self, canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
        """Draws one living animal of those on a square, if possible the viewer's, and a count."""
        if not (living := [each for each in crowd if not each[1].fate]):
            return  # the fallen would hide the clues
        number, animal = min(living, key=lambda each: each[1].player != self.viewer)
        is_own, kind = animal.player == self.viewer, animal.name.split()[-1]
        colour, lines = YOLK if is_own else coat(number), box.centred(box.width, min(box.height, 2))
        face = FARM_ANIMALS.get(kind, kind) if self.emoji else kind
        others = f"x{len(living)}" if len(living) > 1 else animal.player or ""
        if is_own:
            canvas.centre(lines.row(-1), "YOU".center(box.width), YOLK, bold=True, solid=True)
        elif box.height > 1:
            canvas.name(lines.row(1), others, colour)
        if box.height > 1 or not is_own:
            canvas.name(lines.row(0), face, colour)
