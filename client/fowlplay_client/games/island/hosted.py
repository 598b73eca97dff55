"""Removing a member from an island or a party, as the host and as the member see it."""

from typing import Any

from rich.text import Text
from textual.app import ComposeResult

from fowlplay_client import PartyState, Remove, Room, Update
from fowlplay_client.screens.dialog import BACK, Dialog, ListForm
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import TextView
from fowlplay_protocol.events import Removed
from fowlplay_protocol.island import HOST_SEAT
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable


def removable(room: Room[Any]) -> list[str]:
    """The members whom this player could remove now."""
    state = room.state
    if room.seat != HOST_SEAT or state.phase == "over":
        return []
    scores = state.scores if isinstance(state, PartyState) else ()
    staying = {HOST_SEAT, *(score.seat for score in scores if score.computer)}
    seated = [name for seat, name in enumerate(state.members) if name and seat not in staying]
    return [*seated, *state.gone] if state.phase == "waiting" else seated


def notice_removal(screen: RoomScreen[Any], update: Update[Any]) -> None:
    """If this update removes the player, tells them. They stay on as a watcher."""
    if Removed(screen.opened.client.name) in update.events:
        screen.app.push_screen(_Removed("Removed", BACK))


class RemoveForm(ListForm):
    def __init__(self, room: Room[Any]) -> None:
        super().__init__("Remove a member", "remove")
        self._room, self._names = room, removable(room)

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
