"""An open room that has a host: an island, a party or a tournament."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, Literal

from fowlplay_client import Refusal, Room, Update
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_protocol.common import HOST_SEAT
from fowlplay_protocol.errors import Code
from fowlplay_protocol.events import ApplicantsChanged
from fowlplay_protocol.narration import sentence

_POLL_SECONDS = 1


@dataclass
class OpenHosted(OpenRoom):
    application: Literal["applied", "declined"] | None = None
    """Where a newcomer stands who needs the host's approval. It is a key of the catalogue."""

    def __post_init__(self) -> None:
        if self.room.seat is None and "applicants" in (self.room.mine or {}):
            self.application = "applied"

    @property
    def has_rounds(self) -> bool:
        return hasattr(self.room.state, "paused")

    @property
    def is_last_round(self) -> bool:
        return self.has_rounds and self.room.state.round == self.room.state.rounds

    @property
    def takes_newcomers(self) -> bool:
        """Whether it is early enough to join, whatever the host allows."""
        return "admit" in self.room.state.offers[HOST_SEAT]

    @property
    def removable(self) -> list[str]:
        """The others whom this player could remove now."""
        room, state = self.room, self.room.state
        staying = {room.seat, *state.unremovable}
        seated = [name for seat, name in enumerate(state.members) if name and seat not in staying]
        return [*seated, *getattr(state, "gone", ())] if "remove" in room.offers else []

    async def settle_application(self, update: Update[Any]) -> bool:
        """Returns whether the host has just answered, and then sets `application` accordingly."""
        if self.application and self.room.seat is not None:
            self.application = None
            self.remember()
            return True
        if self.application != "applied":
            return False
        may_be_declined = not update.events or ApplicantsChanged() in update.events
        if update.state.applicants and not may_be_declined:
            return False
        standing = await self.client.peek(self.room.code)
        if standing.seat is None and not standing.mine:
            self.application = "declined"
        return self.application == "declined"

    async def wait_for_a_seat(self) -> None:
        """Waits for the host's answer without reading the room's news. Raises `Refusal`."""
        while self.room.seat is None:
            if not await self.room.applicants() and self.room.seat is None:
                raise Refusal(Code.NOT_ALLOWED, sentence("declined"))
            await asyncio.sleep(_POLL_SECONDS)

    def _farewell(self) -> Awaitable[object] | None:
        return self.room.leave() if self.application == "applied" else super()._farewell()


def seconds_left(room: Room[Any]) -> float:
    """Returns the time on a room's countdown, counted on from the server's last message."""
    ms_left: int = room.state.ms_left or 0
    return max(0, ms_left / 1000 - (time.monotonic() - room.received_at))
