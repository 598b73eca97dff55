"""The screens of a live island and of its replay."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from fowlplay_client import IslandState, Update
from fowlplay_client.games.island.animation import animate_step
from fowlplay_client.games.island.forms import animal_form, drop_form, moves_file_form
from fowlplay_client.games.island.panel import animal_list
from fowlplay_client.games.island.picture import FATE_MARKS, IslandPicture
from fowlplay_client.screens.board import BoardStyle
from fowlplay_client.screens.hosted import HostedScreen
from fowlplay_client.screens.palette import BLUE, MUTED, YOLK, chip
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.events import Started
from fowlplay_protocol.narration import counted, sentence
from fowlplay_protocol.text import printable

_EXIT_DELAY_SECONDS = 2


class IslandReplay(ReplayScreen[IslandState]):
    BOARD = BoardStyle(35, animate_step)

    def side_panel(self) -> ComposeResult:
        self._animals = TextView()
        yield VerticalScroll(self._animals, id="log", can_focus=False)

    def draw(self, update: Update[IslandState], viewer: int | None) -> None:
        self.board.show(IslandPicture(update.state))
        self._animals.show(animal_list(update.state, viewer))


class IslandScreen(HostedScreen[IslandState]):
    AUTO_FOCUS = "#animals"
    BOARD, REPLAY = IslandReplay.BOARD, IslandReplay
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add"),
        Binding("f", "add_from_file"),
        Binding("d", "drop"),
    ]

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._members, self._animals = TextView(id="members"), TextView()
        self._listed: IslandState | None = None
        self._first_step_at = 0.0

    def side_panel(self) -> ComposeResult:
        yield self._members
        yield VerticalScroll(self._animals, id="animals")

    def apply_update(self, update: Update[IslandState]) -> None:
        super().apply_update(update)
        for event in update.events:
            if isinstance(event, Started):
                self._first_step_at = time.monotonic() + event.countdown_ms / 1000
        if update.state.phase == "over" and self.fowlplay.board_only:
            self.set_timer(_EXIT_DELAY_SECONDS, self.app.exit)

    def draw(self) -> None:
        state = self.room.state
        self.board.show(IslandPicture(state))
        self._members.show_or_hide("" if self.fowlplay.board_only else self._members_text())
        if state is not self._listed:
            self._listed = state
            self._animals.show(animal_list(state, self.room.seat))

    def _members_text(self) -> Text:
        away = {each.seat for each in self.room.presence.away}
        names: list[Text] = []
        for seat, name in enumerate(self.room.state.members):
            notes = {
                "host": seat == self.room.state.host,
                "you": seat == self.room.seat,
                "away": seat in away,
            }
            note = ", ".join(word for word, true in notes.items() if true)
            if name:
                member = Text.assemble(printable(name), (note and f" ({note})", MUTED))
                might_be_cut_off = notes["you"] and len(names) > 1
                names.insert(0 if might_be_cut_off else len(names), member)
        count = f"{len(names)} players: " if len(names) > 1 else ""
        return Text.assemble((count, MUTED), Text(", ").join(names))

    def heading(self) -> str:
        state = self.room.state
        hidden = ", cats hidden" * (len(state.cats) < 2)
        return f"{sentence('heading', state)}, {counted(state.steps, 'move')} each{hidden}"

    def game_status(self) -> tuple[Text, str]:
        state = self.room.state
        if state.phase == "waiting":
            then = "press s to start" if self.room.is_host else "the host starts the walk"
            first = "Animals are being added" if self.room.seat is None else "Add animals"
            return chip("GATHERING", MUTED), f"{self.latest} {first}, then {then}.".lstrip()
        if state.called_off:
            return chip("CALLED OFF", MUTED), sentence("result", state)
        if state.phase == "over":
            fates = Counter(animal.fate for animal in state.animals)
            tally = ", ".join(f"{fates[fate]} {fate}" for fate in FATE_MARKS if fates[fate])
            return chip("RESULTS", YOLK), f"{tally}."
        if state.step:
            return chip(f"STEP {state.step} OF {state.steps}", BLUE), self.latest
        seconds = math.ceil(self._first_step_at - time.monotonic())
        return chip(f"STARTING IN {seconds}" if seconds > 0 else "GET READY", YOLK), self.latest

    def keys(self) -> Iterator[Key]:
        if "add_animal" in self.room.offers:
            yield Key("a", "add animal", "add")
            yield Key("f", "from file", "add_from_file")
        if self._droppable:
            yield Key("d", "drop", "drop")
        yield from self.host_keys()

    @property
    def _droppable(self) -> list[str]:
        room = self.room
        own = [animal.name for animal in room.state.animals if animal.seat == room.seat]
        return own if "add_animal" in room.offers else []

    @property
    def is_key_bar_full(self) -> bool:
        return True

    def action_add(self) -> None:
        if "add_animal" in self.room.offers:
            self.app.push_screen(animal_form(self.room))

    def action_drop(self) -> None:
        if own := self._droppable:
            self.app.push_screen(drop_form(self.room, own[-1]))

    def action_add_from_file(self) -> None:
        if "add_animal" in self.room.offers:
            self.app.push_screen(moves_file_form(self.opened))
