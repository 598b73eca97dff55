"""The screen of a room whose host starts the game and can remove members: an island or a party."""

from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import IslandState, Remove, Room, Start, Update
from fowlplay_client.screens.dialog import BACK, Dialog, ListForm
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import TextView
from fowlplay_protocol.events import Removed
from fowlplay_protocol.island import HOST_SEAT
from fowlplay_protocol.narration import narrate, sentence
from fowlplay_protocol.text import printable

S = TypeVar("S", bound=IslandState)


class HostedScreen(RoomScreen[S]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "start"), Binding("x", "remove_member")]
    latest = ""  # the sentence for the last event that had one

    def apply_update(self, update: Update[S]) -> None:
        for event in update.events:
            self.latest = narrate(event, update.state) or self.latest
        if Removed(self.opened.client.name) in update.events:  # the player stays as a watcher
            self.app.push_screen(_Removed("Removed", BACK))

    def computer_seats(self) -> set[int]:
        return set()

    @property
    def is_gathering(self) -> bool:
        """Whether the player has a seat in a game that has not started."""
        return self.room.seat is not None and self.room.state.phase == "waiting"

    @property
    def removable(self) -> list[str]:
        """The members whom this player could remove now."""
        state = self.room.state
        if not self.opened.is_host or state.phase == "over":
            return []
        staying = {HOST_SEAT, *self.computer_seats()}
        seated = [name for seat, name in enumerate(state.members) if name and seat not in staying]
        return [*seated, *state.gone] if state.phase == "waiting" else seated

    def action_start(self) -> None:
        if self.is_gathering:
            self.send(Start())

    def action_remove_member(self) -> None:
        if self.removable:
            self.app.push_screen(RemoveForm(self.room, self.removable))


class RemoveForm(ListForm):
    def __init__(self, room: Room[Any], names: list[str]) -> None:
        super().__init__("Remove a member", "remove")
        self._room, self._names = room, names

    def contents(self) -> ComposeResult:
        yield self.rows
        yield TextView(
            "Their waiting animals go with them, and they cannot rejoin.", classes="note"
        )

    def on_mount(self) -> None:
        self.rows.refill(Text(f" {printable(name)}") for name in self._names)

    async def submit(self) -> None:
        await self._room.act(Remove(self._names[self.rows.highlighted or 0]))
        self.action_back()


class _Removed(Dialog):
    def contents(self) -> ComposeResult:
        yield TextView(f"{sentence('removed')} You cannot rejoin it.")
