"""The public island's screen, on which a watcher reads the clues and sends an animal."""

import math
from collections.abc import Callable, Iterator
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import AddAnimal, IslandState
from fowlplay_client.games.island.public_picture import (
    BLADES,
    LONG_GRASS,
    PublicPicture,
    shows_emoji,
)
from fowlplay_client.games.island.route import Route
from fowlplay_client.games.island.screen import IslandScreen
from fowlplay_client.games.island.watcher import BEST_SHOWN, Watcher, verdict
from fowlplay_client.screens.hosted import HostedScreen
from fowlplay_client.screens.palette import BLUE, MUTED, YOLK, chip
from fowlplay_client.screens.widgets import Key, TextView, column, error_text
from fowlplay_client.session.hosted import seconds_left
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

_NAME_WIDTH = 22


class PublicIslandScreen(HostedScreen[IslandState]):
    BOARD = IslandScreen.BOARD
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,u", "steer('U')"),
        Binding("down,d", "steer('D')"),
        Binding("left,l", "steer('L')"),
        Binding("right,r", "steer('R')"),
        Binding("space", "next_start"),
        Binding("backspace,delete", "undo"),
        Binding("enter", "send"),
    ]

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._watcher, self._emoji, self._panel = Watcher(opened), shows_emoji(), TextView()
        self._route: Route | None = None

    def side_panel(self) -> ComposeResult:
        yield self._panel

    def redraw(self) -> None:
        state, mine = self.room.state, self.room.mine or {}
        self._watcher.note(state)
        route = self._route
        is_astray = route and state.starts and route.start not in state.starts  # after a restart
        if not route or route.state.round != state.round or is_astray:
            if mine.get("round") == state.round:
                self._route = Route(state, (mine["row"], mine["col"]), mine["moves"])
            else:
                self._route = Route(state, state.starts[1]) if state.starts else None
        super().redraw()

    @property
    def _draft(self) -> Route | None:
        """The route, for as long as it can be changed and sent."""
        state = self.room.state
        return self._route if state.starts and not self._watcher.animal(state) else None

    def draw(self) -> None:
        state, own = self.room.state, self._watcher.animal(self.room.state)
        route = self._route if own and not own.fate else self._draft
        name = self.opened.client.name
        self.board.show(PublicPicture(state, name, route, bool(self._draft), self._emoji))
        key = Text.assemble((LONG_GRASS, BLADES), " long grass  ", ("∴", MUTED), " footprint")
        best = [
            Text(f"{each.points:>6} {column(printable(each.name), _NAME_WIDTH)}")
            for each in state.leaders[:BEST_SHOWN]
        ]
        lines = [Text(self._clue()), key, Text(), *self._waves(), Text()]
        lines += [Text(self._next_step(), f"bold {YOLK}"), Text()]
        lines += [Text(f"Your score: {self._watcher.points}", "bold"), *best]
        self._panel.show(Text("\n").join(lines))

    def _clue(self) -> str:
        state = self.room.state
        return (
            "A new island is coming." if state.phase == "over" else sentence("public.clue", state)
        )

    def _waves(self) -> Iterator[Text]:
        state = self.room.state
        for wave, pay in enumerate(state.pays, 1):
            if wave == state.wave:
                when = f"in {math.ceil(seconds_left(self.room))} s"
                yield Text(f"Wave {wave} pays {pay:>3}  {when}", f"bold {BLUE}")
            else:
                gone = "  gone" * (wave < (state.wave or math.inf))
                yield Text(f"Wave {wave} pays {pay:>3}{gone}", MUTED)
        yield Text(f"No escape costs {state.penalty}", MUTED)

    def _next_step(self) -> str:
        state, draft = self.room.state, self._draft
        if not (draft and state.wave):
            return self._watcher.own_news(state) or sentence("public.closed", state)
        if draft.arrives:
            return verdict(draft, state)
        end, left = draft.trail[-1], state.steps - len(draft.moves)
        return sentence(
            "public.drawing" if draft.moves else "public.ask", state, end=end, left=left
        )

    def game_status(self) -> tuple[Text, str]:
        state = self.room.state
        if state.phase == "over":
            return chip("THE CATS", YOLK), sentence("result", state)
        walking = state.wave - 1 if state.wave else len(state.pays)
        return chip(f"WAVE {walking}" if walking else "SCOUT", BLUE), self.latest

    def keys(self) -> Iterator[Key]:
        if self._draft:
            yield Key("←↑↓→", "draw", "")
            yield Key("space", "other flag", "next_start")
            yield Key("enter", "send", "send")

    def on_click(self, event: events.Click) -> None:
        where, picture = event.screen_offset - self.board.content_region.offset, self.board.picture
        if isinstance(picture, PublicPicture) and (at := picture.square_at(*where)):
            state = self.room.state
            self._change(lambda route: Route(state, at) if at in state.starts else route.pick(at))

    def action_steer(self, move: str) -> None:
        self._change(lambda route: route.steer(move))

    def action_undo(self) -> None:
        self._change(Route.undo)

    def action_next_start(self) -> None:
        starts = self.room.state.starts
        following = dict(zip(starts, (*starts[1:], *starts[:1]), strict=True))
        self._change(lambda route: Route(self.room.state, following.get(route.start, starts[0])))

    def action_send(self) -> None:
        if (draft := self._draft) and draft.arrives:
            self.send(AddAnimal("", *draft.start, draft.moves))
        elif draft:
            self.say(error_text("Reach the bridge first."))

    def _change(self, change: Callable[[Route], Route]) -> None:
        if draft := self._draft:
            try:
                self._route = change(draft)
                self.say(None)
            except ValueError as cause:
                self.say(error_text(cause))
