"""The server's public rooms, to join or to watch."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import Invite
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Form
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.widgets import Key, Rows, Words, complaint
from fowlplay_client.usher import TROUBLE
from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.text import printable

_ROW = " {:<10}{:<8}{:<9}{:>8}  {}"


class Lobby(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("w", "watch"), Binding("r", "reload")]

    def __init__(self) -> None:
        keys = Key("w", "watch", "watch"), Key("r", "refresh", "reload")
        super().__init__("Public rooms", "join if waiting, else watch", *keys)
        self._rooms: list[RoomSummary] = []
        self._list = Rows()
        self._only_watch = False

    def contents(self) -> ComposeResult:
        yield Words(Text(_ROW.format("Room", "Game", "Phase", "Watching", "Players"), MUTED))
        yield self._list

    def on_mount(self) -> None:
        self.action_reload()

    def action_reload(self) -> None:
        self.outcome.show(Text("Asking the server…", MUTED))
        self.run_worker(self._load(), group="load", exclusive=True)

    async def _load(self) -> None:
        try:
            self._rooms = await self.fowlplay.usher.rooms()
        except TROUBLE as trouble:
            self.outcome.show(complaint(trouble))
            return
        self._list.set_options(map(_row, self._rooms))
        self._list.highlighted = 0 if self._rooms else None
        self.outcome.show("" if self._rooms else "There are no public rooms just now.")

    def action_watch(self) -> None:
        self._only_watch = True
        self.action_submit()

    async def submit(self) -> None:
        only_watch, self._only_watch = self._only_watch, False
        if self._list.highlighted is None:
            raise ValueError("There is no room to pick: press r to look again.")
        room, usher = self._rooms[self._list.highlighted], self.fowlplay.usher
        invite = Invite(None, room.room)
        if only_watch or room.phase != "waiting":
            self.fowlplay.enter(await usher.watch(invite))
        elif room.game == "duel":
            self.app.push_screen(
                BreedForm("Join the duel", "join", {}, partial(usher.join, invite))
            )
        else:
            self.fowlplay.enter(await usher.join(invite))


def _row(room: RoomSummary) -> Text:
    players = ", ".join(room.players) or "-"
    return Text(printable(_ROW.format(room.room, room.game, room.phase, room.watchers, players)))
