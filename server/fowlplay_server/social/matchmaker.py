"""The quick-match queue of a single server."""

import asyncio
import logging

from msgspec.structs import replace

from fowlplay_protocol.errors import Refusal
from fowlplay_server.background import Periodic
from fowlplay_server.player import Seeker
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.live_room import LiveRoom, Opener
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.social import pairing
from fowlplay_server.storage.store import LogEntry, StorageError

log = logging.getLogger(__name__)


class _Connected(Seeker, frozen=True):
    viewer: Viewer
    address: str


class Matchmaker:
    """A `Queue` in memory. A place lasts as long as its connection, so none is stored."""

    def __init__(self, manager: RoomManager, game: pairing.MatchRules) -> None:
        self._manager, self._game = manager, game
        self._seekers: dict[str, _Connected] = {}
        self._others = pairing.OthersWaiting()
        self._lock = asyncio.Lock()  # so that `ok` to leaving means that no match is coming
        self.pairing = Periodic(
            manager.clock, pairing.PAIRING_SECONDS, self._pair, only_while=lambda: self.size > 1
        )
        manager.listeners.append(self._drop_those_who_play)

    @property
    def size(self) -> int:
        return len(self._seekers)

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        manager, player = self._manager, viewer.player.id
        async with self._lock:
            if code := await pairing.unfinished_match(manager, self._game, player):
                return code
            manager.require_space(Opener(address, player))
            rating = await manager.store.records.rating(player, rules)
            if (before := self._seekers.get(player)) and before.viewer is not viewer:
                self._drop(player, pairing.QUEUED_ELSEWHERE)
            self._seekers[player] = _Connected(
                viewer.player, rules, breed, rating, manager.clock.now(), viewer, address
            )
        self.pairing.hurry()
        return None

    async def dequeue(self, viewer: Viewer) -> None:
        async with self._lock:
            if (seeker := self._seekers.get(viewer.player.id)) and seeker.viewer is viewer:
                del self._seekers[viewer.player.id]

    def _drop_those_who_play(self, live: LiveRoom, entry: LogEntry) -> None:
        for player in self._seekers.keys() & {*entry.seated, *entry.starting}:
            self._drop(player, pairing.PLAYING_ELSEWHERE)

    def _drop(self, player: str, notice: bytes) -> None:
        self._seekers.pop(player).viewer.socket.send(notice)

    async def _pair(self) -> None:
        async with self._lock:
            pairs = list(pairing.pairs(self._seekers.values(), self._manager.clock.now()))
            await asyncio.gather(*(self._match(*pair) for pair in pairs))
            left = self._seekers.values()
            self._others.tell({s: (s.viewer, s.rules) for s in left}, {s.rules for s in left})

    async def _match(self, *pair: _Connected) -> None:
        manager, ids = self._manager, [seeker.player.id for seeker in pair]
        if not all(id in self._seekers for id in ids):
            return
        for id in ids:
            del self._seekers[id]
        payer = manager.rng.choice(pair)
        opener = Opener(payer.address, payer.player.id)
        renamed = [replace(seeker, player=seeker.viewer.player) for seeker in pair]
        try:
            async with pairing.open_match(manager, self._game, renamed, opener) as live:
                for seeker in pair:
                    seeker.viewer.socket.send(pairing.matched(live.code))
        except (Refusal, StorageError) as error:
            log.warning("a quick match has to wait: %s", error)
            self._seekers |= zip(ids, pair, strict=True)
