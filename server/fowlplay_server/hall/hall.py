"""All the rooms of a server: which are in memory, and the one door to each."""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Hashable, Iterable, Set
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from random import Random

from fowlplay_protocol import codec
from fowlplay_protocol.codes import ALPHABET, CODE_LENGTH, PUBLIC_ISLAND
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event
from fowlplay_protocol.social import Rematch
from fowlplay_server.clock import Clock
from fowlplay_server.hall.audience import Audience, Viewer
from fowlplay_server.hall.live_room import LiveRoom, OnCommit
from fowlplay_server.hall.steward import Steward, Thinker
from fowlplay_server.hall.turnstiles import Turnstiles
from fowlplay_server.limits import Limits
from fowlplay_server.rooms import GAMES
from fowlplay_server.rooms.public_island import PublicIsland
from fowlplay_server.rooms.room import Player, Room
from fowlplay_server.storage.scratch import ScratchLog
from fowlplay_server.storage.store import Key, Log, Store, StoredRoom, rematch_key

log = logging.getLogger(__name__)


class Hall:
    def __init__(
        self, store: Store, thinker: Thinker, limits: Limits, clock: Clock, rng: Random
    ) -> None:
        """`rng` makes the room codes, so outside tests it has to be a `SystemRandom`."""
        self.store = store
        self.limits = limits
        self.clock = clock
        self.rooms: dict[str, LiveRoom] = {}
        self.evicted = 0
        self.opened_from: Counter[str] = Counter()
        self.steward = Steward(self.enter, thinker, clock)
        self.rng = rng
        self.on_commit: list[OnCommit] = [self._announce_rematch]
        self._finished: set[str] = set()  # in memory, but no reason to refuse anybody a room
        self._turnstiles = Turnstiles()
        self._public_island_seq = 0

    async def recover(self) -> None:
        """Brings back the rooms that were running when the server last stopped."""
        for stored in await self.store.running_rooms():
            try:
                live = self._stage(stored.code, self._restore(stored), self.store)
            except Exception:
                log.exception("room %s cannot be restored, and is left as it is", stored.code)
            else:
                self.rooms[live.code] = live
                self._settle(live)

    def enter(self, code: str) -> AbstractAsyncContextManager[LiveRoom]:
        """The room, to the caller alone. If the caller fails, the room is as the log has it."""
        return _Visit(self, code)

    @asynccontextmanager
    async def keyed(self, key: Key | None) -> AsyncIterator[str | None]:
        """The room already made with this key, if any. A twin request waits until this one ends."""
        if key is None:
            yield None
        else:
            async with self._alone(key):
                yield await self.store.room_by_key(key)

    @asynccontextmanager
    async def open(
        self,
        room: Room,
        player: Player,
        breed: str | None,
        key: Key | None = None,
        address: str | None = None,
    ) -> AsyncIterator[LiveRoom]:
        """Like `enter`, for a new room, whose first update is that `player` joins it."""
        code = await self._unused_code()
        async with self._alone(code):
            self.require_space(address)
            live = self.rooms[code] = self._stage(code, room, self.store)
            if address:
                self.count_against(address, live)
            try:
                await live.join(player, breed, key)
            except Exception:
                self._evict(live)
                raise
            where = address or "the queue"
            log.info("room %s opened: %s by player %s at %s", code, room.game, player.id, where)
            try:
                yield live
            finally:
                self._settle(live)

    @asynccontextmanager
    async def _alone(self, key: Hashable) -> AsyncIterator[None]:
        await self._turnstiles.pass_through(key)
        try:
            yield
        finally:
            self._turnstiles.release(key)

    async def walk_out(self, viewer: Viewer, codes: Iterable[str]) -> None:
        """The viewer stops following these rooms. Unlike `leave`, this frees no seat."""
        for code in list(codes):
            try:
                if code in viewer.rooms:  # it may have been sent home meanwhile
                    async with self.enter(code) as live:
                        live.unsubscribe(viewer)
            except Exception:
                log.exception("room %s failed as a viewer went", code)

    async def expel(self, banned: Set[str]) -> None:
        """Takes these players out of the unfinished rooms that are in memory."""
        for code, room in [(code, live.room) for code, live in self.rooms.items()]:
            for player in room.players if room.phase != "over" else ():
                if player.id in banned:
                    async with self.enter(code) as live:
                        if player in live.room.players and not live.has_ended:
                            await live.change(partial(live.room.expel, player))

    def has_ended(self, code: str) -> bool:
        """Of a room that somebody here follows."""
        return self.rooms[code].has_ended

    async def glance_at(self, code: str) -> Room | None:
        """A room that is in use, for what never changes about it."""
        return live.room if (live := self.rooms.get(code)) else None

    def _announce_rematch(self, live: LiveRoom, events: list[Event]) -> None:
        if (following := live.room.as_rematch(live.code)) and following[1] != live.announced:
            live.announced = following[1]
            self.tell_of_rematch(*following)

    def tell_of_rematch(self, code: str, rematch: Rematch) -> None:
        if (before := self.rooms.get(code)) and before.rematch != rematch:
            before.rematch = rematch
            before.audience.tell(codec.encode_notice("rematch", rematch, room=code))

    async def _load(self, code: str) -> LiveRoom:
        return await self._read_in(code, await self.store.room(code))

    async def _read_in(self, code: str, stored: StoredRoom | None) -> LiveRoom:
        if code == PUBLIC_ISLAND:
            island = PublicIsland(self.rng, self.limits, self.clock.now())
            island.seq = self._public_island_seq + 1  # one seq never stands for two states
            return self._stage(code, island, ScratchLog())
        if stored is None:
            raise Refusal(Code.NO_SUCH_ROOM, f"There is no room {code} on this server.")
        final_state = rematch = None
        if stored.status == "over":
            (last,) = await self.store.updates(code, stored.seq - 1, 1)
            final_state = codec.read_update(code, codec.decode(last)).state
            rematch = await self._read_rematch(code)
        live = self._stage(code, self._restore(stored), self.store)
        live.final_state, live.rematch = final_state, rematch
        return live

    async def _read_rematch(self, code: str) -> Rematch | None:
        after = await self.store.room_by_key(rematch_key(code))
        sequel = await self.store.room(after) if after else None
        following = self._restore(sequel).as_rematch(sequel.code) if sequel else None
        return following[1] if following else None

    def _restore(self, stored: StoredRoom) -> Room:
        now = self.clock.now()
        room = GAMES[stored.game](stored.saved, stored.seq, self.limits, now)
        room.note_outage(now)
        return room

    def _stage(self, code: str, room: Room, log: Log) -> LiveRoom:
        return LiveRoom(code, room, Audience(code), log, self.clock, self.on_commit)

    def _roll_back(self, live: LiveRoom) -> None:
        try:
            live.roll_back()
        except Exception:  # a room that is half loaded must be neither shown nor stored
            log.exception("room %s cannot be rolled back, and is left as the log has it", live.code)
            live.audience.dismiss()
            self._evict(live)

    def _settle(self, live: LiveRoom) -> None:
        """After every visit: lets the room go if nothing needs it, or plans what it does next."""
        if live.has_ended:
            self._finished.add(live.code)
            self._stop_counting(live)
        if live.audience or (live.status == "running" and live.code != PUBLIC_ISLAND):
            self.steward.plan(live)
        else:
            self._evict(live)

    def _evict(self, live: LiveRoom) -> None:
        del self.rooms[live.code]
        self.evicted += 1
        self._finished.discard(live.code)
        self.steward.release(live)
        if live.code == PUBLIC_ISLAND:
            self._public_island_seq = live.room.seq
        self._stop_counting(live)

    def count_against(self, address: str, live: LiveRoom) -> None:
        live.opened_from = address
        self.opened_from[address] += 1

    def _stop_counting(self, live: LiveRoom) -> None:
        if live.opened_from is not None:
            self.opened_from[live.opened_from] -= 1
            if not self.opened_from[live.opened_from]:
                del self.opened_from[live.opened_from]
            live.opened_from = None

    def require_space(self, address: str | None) -> None:
        limits = self.limits
        if address and self.opened_from[address] >= limits.rooms_per_address:
            reason = f"At most {limits.rooms_per_address} rooms can be open from one address."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_address")
        if len(self.rooms) - len(self._finished) >= limits.rooms:
            reason = f"The server is at its limit of {limits.rooms} rooms."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms")

    async def _unused_code(self) -> str:
        while True:
            code = "".join(self.rng.choice(ALPHABET) for _ in range(CODE_LENGTH))
            if code not in self.rooms and not await self.store.was_used(code):
                return code


class _Visit:
    """`Hall.enter`. Every turn comes through here, so it does without a generator."""

    __slots__ = ("_code", "_hall", "_live")

    def __init__(self, hall: Hall, code: str) -> None:
        self._hall, self._code = hall, code
        self._live: LiveRoom | None = None

    async def __aenter__(self) -> LiveRoom:
        hall, code = self._hall, self._code
        if not hall._turnstiles.pass_if_free(code):
            await hall._turnstiles.pass_through(code)
        try:
            live = hall.rooms.get(code)
            if live is None:
                live = hall.rooms[code] = await hall._load(code)
            self._live = live
            if hall.steward.may_be_due(live):
                await hall.steward.catch_up(live)
        except BaseException as error:
            await self.__aexit__(type(error), error, None)
            raise
        return live

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        hall, live = self._hall, self._live
        try:
            if live and isinstance(error, Exception) and not isinstance(error, Refusal):
                hall._roll_back(live)
            if live and self._code in hall.rooms:
                hall._settle(live)
        finally:
            hall._turnstiles.release(self._code)
