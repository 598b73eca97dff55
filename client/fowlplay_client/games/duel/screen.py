"""The screens of a live duel and of its replay."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.message import Message

from fowlplay_client import Claim, DuelState, Fire, Move, Special, Turn, Update
from fowlplay_client.games.duel import alone
from fowlplay_client.games.duel.animation import animate_turn
from fowlplay_client.games.duel.bell import Bell
from fowlplay_client.games.duel.coach_box import CoachBox
from fowlplay_client.games.duel.open_duel import ENDINGS, OpenDuel, awaits_rematch, open_rematch
from fowlplay_client.games.duel.panel import (
    Card,
    DuelLog,
    heading_text,
    new_rating,
    notice_text,
    status_text,
)
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.duel.text import deadlines
from fowlplay_client.screens.board import BoardStyle
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Confirm
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Key, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.duel import Facing, TurnAction
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

_WAYS: dict[Facing, tuple[str, ...]] = {
    "left": ("←", "left", "a", "h"),
    "up": ("↑", "up", "w", "k"),
    "down": ("↓", "down", "s", "j"),
    "right": ("→", "right", "d", "l"),
}
_TURN_KEYS = {key: way for way, keys in _WAYS.items() for key in keys}
_ROOM_FOR_EVERY_KEY = 90  # columns


class DuelReplay(ReplayScreen[DuelState]):
    BOARD = BoardStyle(27, animate_turn)

    def side_panel(self) -> ComposeResult:
        self._cards, self._notes = [Card(0), Card(1)], TextView()
        yield from self._cards
        yield VerticalScroll(self._notes, id="log", can_focus=False)

    def draw(self, update: Update[DuelState], viewer: int | None) -> None:
        state = update.state
        self.board.show(DuelPicture(state, viewer, update.events))
        for card in self._cards:
            card.draw(state, viewer)
        self._notes.show(self.coach_text())


class DuelScreen(RoomScreen[DuelState]):
    opened: OpenDuel
    BOARD, REPLAY = DuelReplay.BOARD, DuelReplay
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "end('resign')"),
        Binding("o", "end('draw')"),
        Binding("x", "end('abort')"),
        Binding("c", "claim_or_copy"),
        Binding("enter", "go_on"),
        Binding("b", "change_breed"),
        Binding("f", "end('play_out')"),
        Binding("i", "hint"),
        Binding("g", "skip_guide"),
        Binding("v", "review"),
    ]

    def __init__(self, opened: OpenDuel) -> None:
        super().__init__(opened)
        room = self.room
        self.bell = Bell(room.seat)
        self._cards = [Card(0, room), Card(1, room)]
        self._notice, self._log = TextView(id="notice"), DuelLog(room.seat)
        self._coach = CoachBox(opened, self.say)
        self._leaving = False  # for the rematch
        self._follows_rematch = not opened.rematch_started  # not from an old duel
        self._picture = DuelPicture(room.state, room.seat)
        self._rating = ""
        self._shown_ply, self._shown_at = room.state.ply, 0.0

    # Drawing

    def side_panel(self) -> ComposeResult:
        yield from (*self._cards, self._notice, self._coach, self._log)

    def on_mount(self) -> None:
        self.run_worker(self._follow_previous())
        self.run_worker(self._fetch_progress())

    def apply_update(self, update: Update[DuelState]) -> None:
        state, last = update.state, self._picture
        if state.ply > last.state.ply:
            self._picture = DuelPicture(state, last.viewer, update.events, last.events)
        else:
            self._picture = replace(last, state=state)
        self.board.show(self._picture)  # here, so that every turn is animated
        self._log.apply_update(update)
        if self.room.my_turn and update.seq == self.room.seq:
            self._coach.start_turn()
        if self.bell.rings_for(state) and self.is_active and preferences().bell:
            self.app.bell()
        if state.phase == "over" and state.rated and self.opened.mine:
            self.run_worker(self._fetch_rating())
        if state.phase == "over":
            self.opened.progress = None  # it is out of date
            self.run_worker(self._fetch_progress())

    def draw(self) -> None:
        self._log.drop_old_names(self.room.state)
        state = self.room.state
        if state.ply != self._shown_ply:
            self._shown_ply, self._shown_at = state.ply, Message().time  # the clock of key events
        for card in self._cards:
            card.draw(state, self.room.seat)
        self._coach.draw()
        is_on_a_card = state.days and state.phase == "playing"
        news = self.opened.rematch_news(), *([] if is_on_a_card else deadlines(self.room).values())
        notice = notice_text(
            state, self.room.seat, self._rating, alone.earnings(self.opened), *news
        )
        self._notice.show_or_hide(notice)
        follows = self.room.seat is None and self._follows_rematch
        if follows and self.is_active and not self.chat.display:
            self.action_rematch()

    def heading(self) -> str:
        return heading_text(self.room.state)

    def status(self) -> tuple[Text, str]:
        """Returns the status cut to one line, because a second would shrink the board."""
        label, words = status_text(self.room.state, self.room.seat, self._log.latest)
        if self.opened.nudge:
            return label, f"Send: {self.opened.nudge}"
        line = Text(printable(words))
        if self.room.state.phase == "playing":
            line.truncate(max(1, self.app.size.width - label.cell_len - 1), overflow="ellipsis")
        return label, line.plain

    def keys(self) -> Iterator[Key]:
        state, mine, offers = self.room.state, self.opened.mine, self.room.offers
        if onward := self._onward:
            yield Key("enter", f"on to {printable(onward.name)}", "go_on")
            if alone.share_line(self.opened):
                yield Key("c", "copy", "claim_or_copy")
            if state.rung:
                yield Key("b", "rematch", "change_breed")
        elif self._has_next_duel and state.puzzle:
            yield Key("enter", "try again", "rematch")
        elif self._has_next_duel:
            does = "accept" if self.opened.rematch_offerer else "rematch"
            yield Key("enter", "next duel" if self.opened.rematch_started else does, "rematch")
            if mine and not self.opened.rematch_started:
                yield Key("b", "breed", "change_breed")
        if state.phase == "over" and state.ply and not state.puzzle:
            yield Key("v", "review", "review")
        if mine is None or state.phase != "playing" or self.room.seat in state.playing_out:
            return
        if self.opened.nudge or self.room.claim_ms() == 0:
            yield Key("c", "copy" if self.opened.nudge else "claim", "claim_or_copy")
        if "play_out" in offers:
            yield Key("f", "finish for me", "end('play_out')")
        for way, (arrow, *_) in _WAYS.items():
            yield Key(arrow, "go" if way == "right" else "", f"press('{way}')")
        yield Key("space", "fire", "press('space')")
        if self._coach.is_teaching:
            yield Key("g", "skip the guide", "skip_guide")
            return
        if mine.special:
            yield Key("e", printable(mine.special), "press('e')")
        if "play_out" in offers:
            return
        if not mine.special or self.app.size.width >= _ROOM_FOR_EVERY_KEY:
            key, way_out = ("x", "abort") if "abort" in offers else ("r", "resign")
            yield Key(key, way_out, f"end('{way_out}')")
        if "draw" in offers:
            yield Key("o", "draw" if state.draw_offer is None else "accept", "end('draw')")
        if "hint" in offers:
            yield Key("i", "hint", "hint")

    def is_solo(self) -> bool:
        return self.room.state.computer is not None

    def give_up_warning(self) -> str:
        is_offer = awaits_rematch(self.room.state)
        return "This withdraws your offer." if is_offer else "This calls the duel off."

    # Acting

    def on_key(self, event: events.Key) -> None:
        """Acts on a key, unless it was pressed before this turn was on the screen."""
        if event.time >= self._shown_at and not self.chat.display:
            self.action_press(event.key)

    def action_press(self, key: str) -> None:
        room, mine = self.room, self.opened.mine
        if mine is None or room.state.phase != "playing" or not room.connected:
            return
        action: TurnAction
        if way := _TURN_KEYS.get(key):
            action = Move() if way == mine.facing else Turn(way)
        elif key in ("space", "e"):
            action = Fire() if key == "space" else Special()
        else:
            return
        if room.my_turn:
            self.run_worker(self._take_turn(action, self._shown_ply))
        else:
            self.say(error_text("It is not your turn."))

    async def _take_turn(self, action: TurnAction, ply: int) -> None:
        if self.room.state.ply == ply:  # the game may have moved on since the key was pressed
            await self.act(action)

    def action_end(self, kind: str) -> None:
        """Takes one of the ways to end the duel early. Most of them ask first."""
        action, offered = ENDINGS[kind], self.room.state.draw_offer is not None
        if kind not in self.room.offers:
            if self.opened.mine and self.room.connected and self.room.state.phase != "over":
                self.run_worker(self.attempt(self.room.check(action)))  # to say why not
        elif question := sentence(f"ask.{kind}", offered=offered):
            verb = sentence(f"offer.{kind}", offered=offered).split()[0].lower()
            self.app.push_screen(Confirm(verb, question, partial(self.send, action)))
        else:
            self.send(action)

    def action_claim_or_copy(self) -> None:
        if line := self.opened.nudge or alone.share_line(self.opened):
            self.copy(line)
        elif self.room.claim_ms() == 0:
            question = "Claim the win, since your rival has not come back?"
            self.app.push_screen(Confirm("claim", question, partial(self.send, Claim())))
        else:
            self.action_copy()

    def action_hint(self) -> None:
        if "hint" not in self.room.offers or not self.room.connected:
            return
        if self.opened.hint_costs_star:
            question = f"{alone.HINT_WARNING} Take one?"
            self.app.push_screen(Confirm("hint", question, self._coach.give_hint))
        else:
            self._coach.give_hint()

    def action_skip_guide(self) -> None:
        self._coach.skip_lessons()

    # After the end

    def action_review(self) -> None:
        if self.room.connected and not self.room.state.puzzle:
            self.action_replay(with_coach=True)

    async def action_go_on(self) -> None:
        """Goes to the next rival or puzzle after a win, and otherwise to the rematch."""
        if self.room.state.result and self.room.connected and not self.opened.progress:
            await alone.fetch_progress(self.opened)
        if onward := self._onward:
            self._leave_for(onward.open)
        else:
            self.action_rematch()

    def action_rematch(self) -> None:
        if self._has_next_duel:
            self._leave_for(partial(open_rematch, self.fowlplay.launcher, self.opened))

    def _leave_for(self, opening: Callable[[], Awaitable[OpenRoom]]) -> None:
        async def go() -> None:
            try:
                self.fowlplay.enter(await opening())
            except CLIENT_ERRORS as error:
                self._leaving = False
                self.say(error_text(error))

        self._leaving, self._follows_rematch = True, False
        self.run_worker(go())

    def action_change_breed(self) -> None:
        may_choose = self.opened.mine and not self.room.state.puzzle
        if self._has_next_duel and may_choose and not self.opened.rematch_started:
            enter = partial(open_rematch, self.fowlplay.launcher, self.opened)
            form = BreedForm("Your breed for the rematch", "rematch", enter, self.room.state.rules)
            self.app.push_screen(form)

    async def _follow_previous(self) -> None:
        await self.fowlplay.wait_until_closed()
        await self.opened.follow_previous()

    @property
    def _has_next_duel(self) -> bool:
        """Whether there is a rematch to offer, accept or follow."""
        return not self._leaving and ("rematch" in self.room.offers or self.opened.rematch_started)

    @property
    def _onward(self) -> alone.Onward | None:
        return None if self._leaving else alone.onward(self.fowlplay.launcher, self.opened)

    async def _fetch_progress(self) -> None:
        await alone.fetch_progress(self.opened)
        self.redraw()

    async def _fetch_rating(self) -> None:
        with suppress(*CLIENT_ERRORS):  # the player's record has it too
            record = await self.opened.client.record()
            self._rating = new_rating(record, self.room.code, self.room.state.rules)

    @property
    def _inviting(self) -> bool:
        return super()._inviting and not awaits_rematch(self.room.state)
