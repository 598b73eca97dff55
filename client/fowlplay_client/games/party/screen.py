"""The screens of a live party and of its replay."""

import time
from collections.abc import Callable, Iterator
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import PartyState, Update
from fowlplay_client.games.island.animation import animate_step
from fowlplay_client.games.party.panel import (
    Scoreboard,
    briefing,
    keepers,
    progress,
    standing,
    task,
    timer,
)
from fowlplay_client.games.party.picture import PartyPicture
from fowlplay_client.games.party.plan import CatsPlan, Plan, has_to_choose, plan_for
from fowlplay_client.screens.board import BoardStyle
from fowlplay_client.screens.hosted import HostedScreen
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Key, TextView, error_text
from fowlplay_client.session.hosted import seconds_left
from fowlplay_client.session.open_room import OpenRoom

_LONG_WAIT_SECONDS = 20  # longer than a walk and its scores
_AUTO_SEND_SECONDS = 1  # a plan that has been begun is then finished and sent, and so not lost


class PartyReplay(ReplayScreen[PartyState]):
    BOARD = BoardStyle(35, animate_step)

    def side_panel(self) -> ComposeResult:
        self._round, self._scores = TextView(), Scoreboard()
        yield from (self._round, self._scores)

    def draw(self, update: Update[PartyState], viewer: int | None) -> None:
        state = update.state
        self.board.show(PartyPicture(state))
        self._round.show(
            Text(f"Round {state.round} of {state.rounds}" if state.round else "", "bold")
        )
        self._scores.show(state, viewer)


class PartyScreen(HostedScreen[PartyState]):
    DEFAULT_CSS = """
    PartyScreen #briefing { border-bottom: solid $panel; text-wrap: nowrap; }
    PartyScreen #keepers { max-height: 2; color: $muted; }
    """
    BOARD, REPLAY = PartyReplay.BOARD, PartyReplay
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,u", "steer('U')"),
        Binding("down,d", "steer('D')"),
        Binding("left,l", "steer('L')"),
        Binding("right,r", "steer('R')"),
        Binding("space", "pick"),
        Binding("backspace,delete", "undo"),
        Binding("enter", "lock_in"),
        Binding("pageup", "browse(-1)"),
        Binding("pagedown", "browse(1)"),
    ]

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__(opened)
        self._briefing, self._scores = TextView(id="briefing"), Scoreboard()
        self._keepers = TextView(id="keepers")
        self._plan: Plan | None = None
        self._timed: PartyState | None = None
        self._whole_seconds = 0.0
        self._waiting_since = time.monotonic()
        self._sending = False

    def side_panel(self) -> ComposeResult:
        yield self._briefing
        yield self._scores
        yield self._keepers

    def redraw(self) -> None:
        self._catch_up(self.room.state)
        is_due = seconds_left(self.room) <= _AUTO_SEND_SECONDS and not self.room.state.paused
        if is_due and self._choosing and self._plan and (plan := self._plan.finish()).choice:
            self._plan = plan
            self.action_lock_in()
        super().redraw()

    def _catch_up(self, state: PartyState) -> None:
        """Sets the plan and the timer from the state, which a reconnection can also change."""
        if state is self._timed:
            return
        if not self._timed or self._timed.round != state.round or self.room.seat is None:
            self._plan = plan_for(state, self.room.seat, self.room.mine)
            waited = time.monotonic() - self._waiting_since
            if self._choosing and waited > _LONG_WAIT_SECONDS and preferences().bell:
                self.app.bell()
        self._timed = state
        self._whole_seconds = max(self._whole_seconds, (state.ms_left or 0) / 1000)
        if self._idle and state.stage != "planning":
            self._plan = None  # a stand-in chose, so this plan is not the one that is walked

    def draw(self) -> None:
        room, state = self.room, self.room.state
        self.board.show(PartyPicture(state, self._plan, self._choosing))
        timed = state.ms_left is not None
        top = (
            timer(seconds_left(room), self._whole_seconds) if timed else standing(state, room.seat)
        )
        self._briefing.show(Text("\n").join([top, briefing(state, self._plan)]))
        self._keepers.show_or_hide(keepers(state, room.seat))
        away = {each.seat for each in room.presence.away}
        self._scores.show(state, room.seat, away)

    def game_status(self) -> tuple[Text, str]:
        if self._plan and self._choosing and not self.room.state.paused:
            return task(self.room.state, self._plan, self._idle)
        return progress(self.room.state, self.room.seat, self.latest)

    def keys(self) -> Iterator[Key]:
        if self._choosing:
            keeping = isinstance(self._plan, CatsPlan)
            yield from (Key(arrow, "", f"steer('{move}')") for arrow, move in ("←L", "↑U", "↓D"))
            yield Key("→", "move", "steer('R')")
            yield Key("space", "cat", "pick") if keeping else Key("bksp", "undo", "undo")
            yield Key("enter", "lock in", "lock_in")
        yield from self.host_keys()

    def on_click(self, event: events.Click) -> None:
        where = event.screen_offset - self.board.content_region.offset
        picture = self.board.picture
        if isinstance(picture, PartyPicture) and (at := picture.square_at(*where)):
            self._change(lambda plan: plan.pick(at))

    def action_steer(self, move: str) -> None:
        self._change(lambda plan: plan.steer(move))

    def action_pick(self) -> None:
        self._change(lambda plan: plan.pick())

    def action_undo(self) -> None:
        self._change(lambda plan: plan.undo())

    def action_lock_in(self) -> None:
        if not (self._plan and self._choosing and self.room.connected):
            return
        if not (choice := self._plan.choice):
            keeping = isinstance(self._plan, CatsPlan)
            self.say(error_text("Hide both cats first." if keeping else "Reach the bridge first."))
            return

        async def send() -> None:
            await self.act(choice)
            self._sending = False

        self._sending, self._waiting_since = True, time.monotonic()
        self.run_worker(send())

    def action_browse(self, pages: int) -> None:
        scroller = self._scores.scroller
        scroller.scroll_relative(y=pages * scroller.size.height, animate=False)

    def _change(self, change: Callable[[Plan], Plan]) -> None:
        if self._plan and self._choosing:
            try:
                self._plan = change(self._plan)
                self.say(None)
            except ValueError as cause:
                self.say(error_text(cause))

    @property
    def _choosing(self) -> bool:
        return has_to_choose(self.room.state, self.room.seat) and not self._sending

    @property
    def _idle(self) -> bool:
        return any(score.idle and score.seat == self.room.seat for score in self.room.state.scores)
