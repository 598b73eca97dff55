"""The lobby dialog: a live list of the server's public rooms, to join or to watch."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import Invite
from fowlplay_client.games import GAMES
from fowlplay_client.screens.breeds import join_or_pick
from fowlplay_client.screens.dialog import BACK, ListForm
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.tasks import watching_link
from fowlplay_client.session.text import room_line
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.text import printable

_ROW = " {:<10}{:<12}{:<9}{:>8}  {}"


class Lobby(ListForm):
    DEFAULT_CLASSES = "tall"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("w", "watch")]

    def __init__(self) -> None:
        super().__init__("Lobby", "join")
        self._rooms: list[RoomSummary] = []

    def contents(self) -> ComposeResult:
        yield TextView(Text(_ROW.format("Room", "Game", "Phase", "Watching", "Players"), MUTED))
        yield self.rows

    def on_mount(self) -> None:
        self.load(self._follow)

    async def _follow(self) -> None:
        async with self.fowlplay.launcher.connect() as client:
            with watching_link(client, self.show_link):
                async for rooms in client.lobby():
                    self._show(rooms)

    def _show(self, rooms: list[RoomSummary]) -> None:
        picked = self.rows.picked(self._rooms)
        same = (at for at, room in enumerate(rooms) if picked and room.room == picked.room)
        self._rooms = rooms
        self.rows.refill(map(_row, rooms), next(same, None))
        if not self.outcome.text.plain.startswith("!"):  # a refusal stays until it has been read
            nothing = "Nobody is waiting. Host a game in the lobby, and it shows here."
            self.outcome.show("" if any(map(_can_join, rooms)) else Text(nothing, MUTED))

    def on_option_list_option_highlighted(self) -> None:
        join = (room := self.rows.picked(self._rooms)) and _can_join(room)
        keys = [Key("enter", "join", "submit"), Key("w", "watch", "watch")]
        self.key_bar.show_keys(*(keys if join else [Key("enter", "watch", "submit")]), BACK)

    def action_watch(self) -> None:
        self.start(partial(self.submit, only_watch=True))

    async def submit(self, only_watch: bool = False) -> None:
        if (room := self.rows.picked(self._rooms)) is None:
            raise ValueError("There is no room to pick.")
        launcher, invite = self.fowlplay.launcher, Invite(None, room.room)
        if only_watch or not _can_join(room):
            self.fowlplay.enter(await launcher.watch(invite))
        elif isinstance(place := await join_or_pick(launcher, invite), Page):
            self.app.push_screen(place)
        else:
            self.fowlplay.enter(place)


def _can_join(room: RoomSummary) -> bool:
    is_late = room.phase == "playing" and room.game in GAMES and GAMES[room.game].takes_latecomers
    return (room.phase == "waiting" or is_late) and room.room != PUBLIC_ISLAND and not room.shut


def _row(room: RoomSummary) -> Text:
    between = GAMES[room.game].between_players if room.game in GAMES else ", "
    players = room_line(room, between) or "-"
    return Text(printable(_ROW.format(room.room, room.game, room.phase, room.watchers, players)))
