"""Keeps the calendar right, and enters the rooms on disk whose deadlines have passed."""

from contextlib import suppress

from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.storage.store import StorageError

BEAT_SECONDS = 15
_ROOMS_A_BEAT = 1000


async def note_alive(manager: RoomManager, was_down: bool = False) -> None:
    """Stores that the server is up. Missed beats, as in a laptop's sleep, count as downtime."""
    clock, deadlines = manager.clock, manager.store.deadlines
    with suppress(StorageError):  # then this time counts as downtime later
        date, now = clock.date(), clock.now()
        downtime = await deadlines.downtime(date, 0 if was_down else 2 * BEAT_SECONDS)
        manager.calendar.set(downtime, date, now)
        await deadlines.note_alive(date, downtime)


async def beat(manager: RoomManager) -> None:
    await note_alive(manager)
    uptime = manager.calendar.uptime(manager.clock.now())
    for code in await manager.store.deadlines.passed(uptime, _ROOMS_A_BEAT):
        await manager.scheduler.enter_to_catch_up(code)
