"""The public island's screen, on which a watcher traces the routes and backs an animal."""

import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import IslandState, Update
from fowlplay_client.games.island.backing import KEYS, Backing, in_fours
from fowlplay_client.games.island.panel import STEP_ARROWS
from fowlplay_client.games.island.picture import FATE_MARKS, IslandPicture, Numbered, coat
from fowlplay_client.games.island.screen import IslandScreen
from fowlplay_client.screens.canvas import Box, Canvas
from fowlplay_client.screens.palette import CHALK, MUTED, PANEL, YOLK, chip
from fowlplay_client.screens.widgets import Key, column, error_text
from fowlplay_client.session.hosted import seconds_left
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.island import FARM_ANIMALS, AnimalState
from fowlplay_protocol.narration import sentence

_STAR = "★"
_NAME_WIDTH = max(map(len, FARM_ANIMALS))


def shows_emoji() -> bool:
    """Returns False for the consoles that have no emoji, unless FOWLPLAY_EMOJI says otherwise."""
    if setting := os.environ.get("FOWLPLAY_EMOJI"):
        return setting != "0"
    is_old_windows_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    return not is_old_windows_console and os.environ.get("TERM") != "linux"


@dataclass(frozen=True)
class PublicPicture(IslandPicture):
    """An island whose animals show their kind, and whose backed animal has a star."""

    backed: str | None = None
    emoji: bool = True

    def _draw_animals(self, canvas: Canvas, box: Box, crowd: list[Numbered]) -> None:
        """Draws one animal of those on a square: a living one, and if possible the backed one."""
        number, animal = min(crowd, key=lambda c: (bool(c[1].fate), c[1].name != self.backed))
        is_backed = animal.name == self.backed
        colour = MUTED if animal.fate else YOLK if is_backed else coat(number)
        tag = FATE_MARKS[animal.fate] if animal.fate else _STAR if is_backed else KEYS[number - 1]
        if box.height > 2 and not animal.fate:
            canvas.fill(box, PANEL)
        lines = box.centred(box.width, min(box.height, 2))
        x, y, _, _ = lines.row(0).centred(3, 1)
        canvas.write(x, y, tag, colour, bold=True, solid=not animal.fate)
        if self.emoji or box.height == 1:
            face = FARM_ANIMALS.get(animal.name) if self.emoji else None
            canvas.name(Box(x + 1, y, 2, 1), face or animal.name, colour)
        if box.height > 1:
            canvas.name(lines.row(1), animal.name, colour)


class PublicIslandScreen(IslandScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"back({index})") for index, key in enumerate(KEYS)
    ]

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._backing, self._emoji = Backing(), shows_emoji()
        self._picture: PublicPicture | None = None

    def side_panel(self) -> ComposeResult:
        yield self._members
        yield self._animals

    def apply_update(self, update: Update[IslandState]) -> None:
        super().apply_update(update)
        self._backing.settle(update.state)

    def draw(self) -> None:
        state = self.room.state
        backed = self._backing.backed(state)
        picture = PublicPicture(state, backed.name if backed else None, self._emoji)
        if picture != self._picture:
            self._picture = picture
            self.board.show(picture)
            rows = (
                self._row(index, animal is backed) for index, animal in enumerate(state.animals)
            )
            self._animals.show(Text("\n").join(rows))
        self._members.show(Text(self._backing.score(), "bold"))

    def _row(self, index: int, is_backed: bool) -> Text:
        """Returns an animal's line: its key, its kind, and its route or its fate."""
        animal, colour = self.room.state.animals[index], YOLK if is_backed else coat(index + 1)
        row = Text.assemble(
            (_STAR if is_backed else " ", YOLK),
            chip(KEYS[index], colour),
            FARM_ANIMALS.get(animal.name, "  ") if self._emoji else "",
            (f" {column(animal.name, _NAME_WIDTH)} ", f"bold {colour}"),
            _progress(animal, self.room.state.routes[index], colour),
        )
        row.apply_meta({"animal": index})
        return row

    def status(self) -> tuple[Text, str]:
        state = self.room.state
        pick = self._backing.describe(state)
        if state.ms_left is not None:
            seconds = math.ceil(seconds_left(self.room))
            label = chip(f"STARTING IN {seconds}" if seconds else "GET READY", YOLK)
            return label, pick or sentence("backing.ask")
        label, latest = super().status()
        return label, pick or latest

    def keys(self) -> Iterator[Key]:
        state = self.room.state
        if state.ms_left is not None:
            count = len(state.animals)
            yield Key(
                "1-9, 0" if count == len(KEYS) else f"1-{count}", "back an animal (or click it)", ""
            )

    def action_back(self, index: int) -> None:
        if index < len(self.room.state.animals):
            try:
                self._backing.back(self.room.state, index)
            except ValueError as error:
                self.say(error_text(error))
            else:
                self.say(None)

    def on_click(self, event: events.Click) -> None:
        if "animal" in event.style.meta:
            self.action_back(event.style.meta["animal"])
        elif self._picture:
            square = self._picture.square_at(*(event.screen_offset - self.board.region.offset))
            for index, animal in enumerate(self.room.state.animals):
                if (animal.row, animal.col) == square:
                    self.action_back(index)


def _progress(animal: AnimalState, route: str, colour: str) -> Text:
    """Returns the route as arrows, with the walked ones as dots, or the fate once there is one."""
    if animal.fate:
        style = f"bold {YOLK}" if animal.fate == "escaped" else CHALK
        return Text(f"{FATE_MARKS[animal.fate]} {animal.fate}", style)
    ahead = route[len(animal.walked) :].translate(STEP_ARROWS)
    return Text(in_fours(ahead.rjust(len(route), "·")), f"bold {colour}")
