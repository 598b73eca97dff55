"""A duel, for its players and its watchers."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.message import Message

from fowlplay_client import Abort, Draw, DuelState, Fire, Move, Resign, Special, Turn, Update
from fowlplay_client.narration import IDLE_WARNING, duel_result, hint, narrate, seat_name
from fowlplay_client.recording import Recording
from fowlplay_client.screens.dialog import Confirm
from fowlplay_client.screens.duel_panel import card, ending, verdict
from fowlplay_client.screens.duel_picture import DuelPicture, side_of
from fowlplay_client.screens.palette import CHALK, MUTED, YOLK, chip
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import Key, Words, complaint
from fowlplay_client.usher import TROUBLE
from fowlplay_client.visit import Visit
from fowlplay_protocol.duel import ChickenState, Facing, TurnAction
from fowlplay_protocol.events import Event
from fowlplay_protocol.text import printable

_WAYS: dict[Facing, tuple[str, ...]] = {
    "left": ("←", "left", "a", "h"),
    "up": ("↑", "up", "w", "k"),
    "down": ("↓", "down", "s", "j"),
    "right": ("→", "right", "d", "l"),
}
_TURN_KEYS = {key: way for way, keys in _WAYS.items() for key in keys}
_LOG_LINES = 60
_WARN_AT_TURNS = 20


class DuelScreen(RoomScreen[DuelState]):
    SIDE_WIDTH = 27
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "resign"),
        Binding("o", "draw"),
        Binding("x", "abort"),
        Binding("enter", "again"),
        Binding("i", "hint"),
        Binding("v", "review"),
    ]

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._cards = [Words(classes="card"), Words(classes="card")]
        self._notice, self._lines = Words(id="notice"), Words()
        self._scroll = VerticalScroll(self._lines, id="log", can_focus=False)
        self._story: deque[list[Text]] = deque(maxlen=_LOG_LINES)  # the sentences of each update
        self._last_turns: deque[list[Event]] = deque(maxlen=2)
        self._taken_ply = self._shown_ply = self.room.state.ply
        self._shown_at = 0.0
        self._starting_again = False

    # Drawing

    def side_panel(self) -> ComposeResult:
        yield from self._cards
        yield self._notice
        yield self._scroll

    def take(self, update: Update[DuelState]) -> None:
        state = update.state
        if state.ply > self._taken_ply:
            self._taken_ply = state.ply
            self._last_turns.append(update.events)
        told = []
        for event in update.events:
            if sentence := narrate(event, state):
                seat = getattr(event, "seat", None)
                colour = CHALK if seat is None else side_of(seat, self.room.seat).colour
                told.append(Text(printable(sentence), colour))
        if told:
            self._story.append(told)
            *older, newest = self._story
            lines = [line for turn in older for line in turn]
            lines += [Text.assemble("» ", line, style="bold") for line in newest]
            self._lines.show(Text("\n").join(lines))

    def on_mount(self) -> None:
        self._scroll.anchor()

    def draw(self) -> None:
        room, state = self.room, self.room.state
        if state.ply != self._shown_ply:
            self._shown_ply, self._shown_at = state.ply, Message().time  # the clock of key events
        recent = [event for turn in self._last_turns for event in turn]
        self.board.show(DuelPicture(state, room.seat, recent))
        for seat, words in enumerate(self._cards):
            words.show(card(state, seat, room.seat, words.size.width or self.SIDE_WIDTH - 4, room))
            words.set_class(state.phase == "playing" and state.turn == seat, "to-move")
        self._notice.show(self._notice_text())
        self._notice.display = bool(self._notice.text)

    def _notice_text(self) -> Text:
        state, seat = self.room.state, self.room.seat
        if state.result:
            return ending(state, seat)
        notes = []
        if state.draw_offer is not None:
            who = printable(seat_name(state, state.draw_offer))
            notes.append(
                "You offer a draw." if state.draw_offer == seat else f"{who} offers a draw."
            )
        if (left := state.quiet_turns_left) is not None and left <= _WARN_AT_TURNS:
            turns = "1 more turn" if left == 1 else f"{left} more turns"
            notes.append(f"{turns} with no hit, and hit points decide.")
        return Text("\n".join(notes))

    def heading(self) -> str:
        state = self.room.state
        against = f" against the computer ({printable(state.level)})" if state.level else ""
        turn = state.ply + (state.phase == "playing")
        title = f"{'Egg duel' if state.rules == 'eggs' else 'Duel'}{against}"
        return f"{title}, turn {turn}" if turn else title

    def status(self) -> tuple[Text, str]:
        state, seat = self.room.state, self.room.seat
        if state.phase == "waiting":
            return chip("WAITING", MUTED), "The duel starts when a second player joins."
        if state.phase == "over":
            return chip(verdict(state, seat), YOLK), duel_result(state)
        label = "YOUR TURN" if self.room.my_turn else f"{seat_name(state, state.turn)} to move"
        latest = " ".join(line.plain for line in self._story[-1]) if self._story else ""
        if self.room.my_turn and state.ply < len(state.chickens):
            latest = "Press the way you face to move, or another way to turn."
        elif self.room.my_turn and self._mine and self._mine.idle_warning:
            latest = f"{IDLE_WARNING} {latest}"
        return chip(printable(label), side_of(state.turn, seat).colour), latest

    def keys(self) -> Iterator[Key]:
        state, mine = self.room.state, self._mine
        if self._can_play_again:
            yield Key("enter", "play again", "again")
        if state.phase == "over" and state.ply:
            yield Key("v", "review", "review")
        if mine is None or state.phase != "playing":
            return
        for way, (arrow, *_) in _WAYS.items():
            yield Key(arrow, "go" if way == "right" else "", f"press('{way}')")
        yield Key("space", "fire", "press('space')")
        if mine.special:
            yield Key("e", printable(mine.special), "press('e')")
        if state.ply < len(state.chickens):
            yield Key("x", "abort", "abort")
        else:
            yield Key("r", "resign", "resign")
        if state.computer is None:
            offered = state.draw_offer not in (None, self.room.seat)
            yield Key("o", "accept" if offered else "draw", "draw")
        else:
            yield Key("i", "hint", "hint")

    def cost_of_leaving(self) -> str | None:
        state = self.room.state
        if state.phase == "waiting":
            return "This calls the duel off."
        if state.phase == "playing" and (state.computer is None or state.clocks):
            return "The duel goes on, and you lose it unless you resume it soon."
        return None

    # Acting

    def on_key(self, event: events.Key) -> None:
        """A key pressed before this turn was on the screen was not meant for it."""
        if event.time >= self._shown_at:
            self.action_press(event.key.lower())

    def action_press(self, key: str) -> None:
        room, mine = self.room, self._mine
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
            self.say(complaint("It is not your turn."))

    async def _take_turn(self, action: TurnAction, ply: int) -> None:
        if self.room.state.ply == ply:  # the game may have moved on since the key was pressed
            await self.act(action)

    def action_resign(self) -> None:
        if self._mine and self.room.state.phase == "playing":
            question = "Resign, and lose this duel?"
            self.app.push_screen(Confirm("resign", question, lambda: self.send(Resign())))

    def action_draw(self) -> None:
        if self._mine:
            self.send(Draw())

    def action_abort(self) -> None:
        if self._mine and self.room.state.phase != "over":
            question = "Call this duel off, with no winner?"
            self.app.push_screen(Confirm("abort", question, lambda: self.send(Abort())))

    def action_hint(self) -> None:
        if self._mine and self.room.connected:
            self.say(Text("The coach is thinking…", MUTED))
            self.run_worker(self._hint(), group="hint", exclusive=True)

    async def _hint(self) -> None:
        try:
            advice = await self.room.hint()
        except TROUBLE as trouble:
            self.say(complaint(trouble))
        else:
            if advice.ply == self.room.state.ply:
                self.say(Text.assemble((hint(advice), f"bold {YOLK}"), " ", advice.why))

    def action_review(self) -> None:
        if self.room.state.phase == "over" and self.room.connected:
            self.run_worker(self._review(), group="review", exclusive=True)

    async def _review(self) -> None:
        client, code = self.visit.client, self.room.code
        try:
            recording = Recording(code, await client.history(code), self.room.seat)
        except TROUBLE as trouble:
            self.say(complaint(trouble))
        else:
            self.app.push_screen(ReplayScreen(recording, client.review(code)))

    def action_again(self) -> None:
        if self._can_play_again and self._mine and not self._starting_again:
            self._starting_again = True
            self.run_worker(self._play_again(self._mine.breed))

    async def _play_again(self, breed: str) -> None:
        # A resumed duel may be on another server than the usher's.
        state, usher = self.room.state, replace(self.fowlplay.usher, server=self.visit.server)
        options = {"level": state.level, "rules": state.rules, "shot": state.shot}
        try:
            self.fowlplay.enter(await usher.play(breed, seat=self.room.seat, **options))
        except TROUBLE as trouble:
            self._starting_again = False
            self.say(complaint(trouble))

    @property
    def _mine(self) -> ChickenState | None:
        return None if self.room.seat is None else self.room.state.chickens[self.room.seat]

    @property
    def _can_play_again(self) -> bool:
        state = self.room.state
        return state.phase == "over" and state.computer is not None and self._mine is not None
