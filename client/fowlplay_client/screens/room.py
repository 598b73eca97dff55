"""The base of every game's screen: follows a room, acts and chats in it, and leaves it."""

from collections.abc import Awaitable, Iterator
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import Room, Update
from fowlplay_client.screens.board import BoardPage
from fowlplay_client.screens.chat import ChatBar
from fowlplay_client.screens.dialog import Confirm
from fowlplay_client.screens.identity import seat_code_form
from fowlplay_client.screens.invitation import QrDialog, invitation
from fowlplay_client.screens.page import HELP, QUIT
from fowlplay_client.screens.palette import ALARM, MUTED, chip
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.widgets import Key, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.replies import State
from fowlplay_protocol.requests import AnyAction
from fowlplay_protocol.text import printable

S = TypeVar("S", bound=State)

_TICK_SECONDS = 0.2


class RoomScreen(BoardPage, Generic[S]):
    """A game's screen fills in the methods that raise NotImplementedError."""

    AUTO_FOCUS = ""
    REPLAY: ClassVar[type[ReplayScreen[Any]]]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,m", "leave"),
        Binding("k", "give_up"),
        Binding("c", "copy"),
        Binding("z", "show_qr"),
        Binding("p", "replay"),
        Binding("t", "chat", priority=True),  # or letters typed right after it would reach the game
    ]

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__()
        self.opened = opened
        self.room: Room[S] = opened.room
        self._remark = None if self._inviting else Text(" ".join(opened.remarks))
        self._failure: Exception | None = None
        self.chat = ChatBar(opened, self.say)

    def apply_update(self, update: Update[S]) -> None:
        """Notes what happened. It gets every update, while `draw` may skip to the newest."""
        raise NotImplementedError

    def draw(self) -> None:
        """Shows the room as it is now. Called often, for the clocks."""
        raise NotImplementedError

    def heading(self) -> str:
        raise NotImplementedError

    def status(self) -> tuple[Text, str]:
        """Returns a label for the status line, and a sentence that a refusal may replace."""
        raise NotImplementedError

    def keys(self) -> Iterator[Key]:
        raise NotImplementedError

    def give_up_warning(self) -> str:
        """Returns what giving up the seat before the start would do."""
        return self.opened.quit_warning or "This gives up your seat."

    def is_solo(self) -> bool:
        """Returns whether there is only one person in the game, with nobody to chat to."""
        return False

    def corner(self) -> str:
        watchers = self.room.presence.watchers
        return f"{watchers} watching" if watchers else ""

    def leave_key(self) -> Key:
        return Key("esc", "menu", "leave")

    def lay_out(self) -> ComposeResult:
        yield from super().lay_out()
        yield self.chat

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turns the bindings off while the chat line is open, or they would take its keys."""
        return not self.chat.display

    def on_mount(self) -> None:
        self.query_one("#side").mount(self.chat.panel)
        self.redraw()
        self.opened.tell = lambda sentence: self.say(Text(sentence))
        self.run_worker(self._follow())
        self.set_interval(_TICK_SECONDS, self.redraw)

    async def _follow(self) -> None:
        try:
            async for news in self.room.news():
                if isinstance(news, Update):
                    self._remark = None if news.events else self._remark
                    self.apply_update(news)
                    if news.seq < self.room.seq:
                        continue
                self.redraw()
        except CLIENT_ERRORS as error:
            self._failure = error
            self.redraw()

    def redraw(self) -> None:
        self.show_heading(self.heading(), self.room.code, self.corner())
        self.banner.show_or_hide(
            invitation(self.opened, self.size.height) if self._inviting else ""
        )
        self.status_line.show(self._status_line())
        copy = [Key("c", "copy line", "copy")] if self._inviting else []
        does = "call off" if self.opened.is_creator else "withdraw"
        give_up = [Key("k", does, "give_up")] if self._can_give_up else []
        if not self.fowlplay.board_only:
            self.chat.draw()
        self.key_bar.display = not self.chat.display
        self.key_bar.show_keys(*self.keys(), *copy, *self._common_keys(), QUIT, *give_up)
        self.draw()

    def _common_keys(self) -> Iterator[Key]:
        if self.fowlplay.board_only:
            return
        if self._can_replay:
            yield Key("p", "replay", "replay")
        has_company = not self.is_solo() or self.room.presence.watchers
        if self.room.chat or (has_company and "say" in self.room.offers):
            yield self.chat.key
        yield self.leave_key()
        yield HELP

    def _status_line(self) -> Text:
        label, sentence = self.status()
        if self._failure:
            return Text.assemble(chip("DISCONNECTED", ALARM), " ", error_text(self._failure))
        if warning := self.chat.warning:
            label, sentence = chip("WATCHING", MUTED), warning
        if not self.room.connected and self.room.state.phase != "over":
            label, sentence = chip("RECONNECTING", ALARM), "The link is down. Trying again…"
            if self.room.seat is not None and self.room.state.phase == "playing":
                sentence += " Your time may be running."
        return Text.assemble(label, " ", self._remark or printable(sentence))

    def say(self, remark: Text | None) -> None:
        """Shows a message on the status line until the next event."""
        self._remark = remark
        self.redraw()

    def send(self, action: AnyAction) -> None:
        """Acts in the background, so that keys work whatever the link does."""
        if self.room.connected:
            self.run_worker(self.act(action))

    async def attempt(self, request: Awaitable[object]) -> bool:
        """Awaits a request and returns whether it worked. If not, the status line says why."""
        try:
            await request
        except CLIENT_ERRORS as error:
            self.say(error_text(error))
            return False
        return True

    async def act(self, action: AnyAction) -> None:
        await self.attempt(self.room.act(action))

    def action_copy(self) -> None:
        if self._can_share:
            self.copy(self.opened.join_lines[0])

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.app.notify("Copied, if your terminal allows it. If not, shift-drag over it.")

    def on_key(self, event: events.Key) -> None:
        """Takes what is typed into a chat line that has just opened, and has no focus yet."""
        if self.chat.display and event.is_printable and event.character:
            self.chat.type(event.character)

    def action_show_qr(self) -> None:
        if self._can_share:
            self.app.push_screen(QrDialog(self.opened))
        elif self.opened.invites:
            self.app.push_screen(seat_code_form(self.opened))

    def action_chat(self) -> None:
        if not self.fowlplay.board_only:
            self.chat.open()

    def action_replay(self, with_coach: bool = False) -> None:
        async def replay() -> None:
            recording = await self.opened.recording()
            review = self.opened.client.review(self.room.code) if with_coach else None
            self.app.push_screen(self.REPLAY(recording, review))

        if self._can_replay:
            self.run_worker(self.attempt(replay()), group="replay", exclusive=True)

    @property
    def _can_replay(self) -> bool:
        return self.room.state.phase == "over" and self.room.code != PUBLIC_ISLAND

    def action_leave(self) -> None:
        self.fowlplay.leave()

    def action_give_up(self) -> None:
        if self._can_give_up:
            leave = partial(self.fowlplay.leave, for_good=True)
            self.app.push_screen(Confirm("leave", f"{self.give_up_warning()} Leave?", leave))

    @property
    def _can_give_up(self) -> bool:
        return self.room.seat is not None and self.room.state.phase == "waiting"

    @property
    def _can_share(self) -> bool:
        return self._inviting

    @property
    def _inviting(self) -> bool:
        return bool(self.opened.invites) and self.room.state.phase == "waiting"
