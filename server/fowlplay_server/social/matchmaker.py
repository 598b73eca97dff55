"""The quick-match queue of a single server."""

import asyncio
import logging
from dataclasses import dataclass

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Event, Joined, Started
from fowlplay_server.clock import Clock
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import Player
from fowlplay_server.social import pairing
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Seeker:
    viewer: Viewer
    address: str
    rules: str
    breed: str
    rating: int
    since: float
    clock: Clock

    @property
    def player(self) -> Player:
        return self.viewer.player

    @property
    def waited(self) -> float:
        return self.clock.now() - self.since


class Matchmaker:
    """A place in the queue lasts as long as its connection, so none is stored."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._seekers: dict[str, Seeker] = {}
        self._pairing = asyncio.Lock()  # so that `ok` to leaving means that no match is coming
        self._looks_due: set[float] = set()  # at most one at once, and one in a second
        manager.on_commit.append(self._drop_those_who_play)

    def __len__(self) -> int:
        return len(self._seekers)

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        manager, player = self._manager, viewer.player.id
        async with self._pairing:
            if code := await pairing.unfinished_match(manager, player):
                return code
            manager.require_space(address)
            rating = await manager.store.records.rating(player, rules)
            if (before := self._seekers.get(player)) and before.viewer is not viewer:
                self._drop(player, pairing.QUEUED_ELSEWHERE)
            self._seekers[player] = Seeker(
                viewer, address, rules, breed, rating, manager.clock.now(), manager.clock
            )
        self._look_in(0)
        return None

    async def dequeue(self, viewer: Viewer) -> None:
        async with self._pairing:
            if (seeker := self._seekers.get(viewer.player.id)) and seeker.viewer is viewer:
                del self._seekers[viewer.player.id]

    def _drop_those_who_play(self, live: LiveRoom, events: list[Event]) -> None:
        if self._seekers:
            for event in events:
                if isinstance(event, Joined | Started):
                    seats = live.room.seats
                    for who in [seats[event.seat]] if isinstance(event, Joined) else seats:
                        if who and who.id in self._seekers:
                            self._drop(who.id, pairing.PLAYING_ELSEWHERE)

    def _drop(self, player: str, notice: bytes) -> None:
        self._seekers.pop(player).viewer.line.send(notice)

    def _look_in(self, seconds: float) -> None:
        async def look() -> None:
            async with self._pairing:
                self._looks_due.discard(seconds)
                pairs = list(pairing.pairs(self._seekers.values()))
                try:
                    await asyncio.gather(*(self._match(*pair) for pair in pairs))
                finally:
                    self._look_in(pairing.LOOK_SECONDS)

        if len(self._seekers) > 1 and seconds not in self._looks_due:
            self._looks_due.add(seconds)
            self._manager.scheduler.later(seconds, look)

    async def _match(self, *pair: Seeker) -> None:
        manager, ids = self._manager, [seeker.player.id for seeker in pair]
        if not all(id in self._seekers for id in ids):
            return
        for id in ids:
            del self._seekers[id]
        first, second = manager.rng.sample(pair, 2)
        try:
            async with pairing.open_match(manager, first, second) as live:
                manager.count_against(second.address, live)
                for seeker in pair:
                    seeker.viewer.line.send(pairing.matched(live.code))
        except (Refusal, StorageError) as error:
            log.warning("a quick match has to wait: %s", error)
            self._seekers |= zip(ids, pair, strict=True)
