"""`RoomManager`, which opens, loads and evicts a server's rooms, and lends each to one caller."""

import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Set
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from random import Random

from fowlplay_protocol import codec
from fowlplay_protocol.codes import ALPHABET, CODE_LENGTH
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Started
from fowlplay_protocol.replies import OwnGame
from fowlplay_server.background import spawn
from fowlplay_server.clock import Clock
from fowlplay_server.fairness.accounts import Accounts
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player
from fowlplay_server.rooms.audience import Audience, Viewer
from fowlplay_server.rooms.calendar import Calendar
from fowlplay_server.rooms.children import sync_children
from fowlplay_server.rooms.index import RoomIndex
from fowlplay_server.rooms.live_room import Change, CommitListener, LiveRoom, Opener, Opening
from fowlplay_server.rooms.locks import KeyedLock
from fowlplay_server.rooms.names import Names
from fowlplay_server.rooms.quota import RoomQuota
from fowlplay_server.rooms.room import Child, PermanentRoom, Room
from fowlplay_server.rooms.scheduler import Scheduler
from fowlplay_server.slices import in_slices
from fowlplay_server.storage.memory_log import MemoryLog
from fowlplay_server.storage.store import (
    Key,
    Log,
    LogEntry,
    NotOwner,
    StorageError,
    Store,
    StoredRoom,
)
from fowlplay_server.workers.engine import Engine
from fowlplay_server.workers.programs import Programs

log = logging.getLogger(__name__)


class RoomManager:
    """The rooms of one server. A room is in memory while it is running or watched.

    `rng` makes the room codes, so outside tests it has to be a `SystemRandom`.
    """

    def __init__(
        self, store: Store, engine: Engine, limits: Limits, clock: Clock, rng: Random
    ) -> None:
        self.store, self.engine, self.limits = store, engine, limits
        self.clock, self.rng = clock, rng
        self.types: dict[str, type[Room]] = {}  # by game
        self.permanent: dict[str, type[PermanentRoom]] = {}  # by code
        self.rooms: dict[str, LiveRoom] = {}
        self.public_rooms = RoomIndex()
        self.codes_by_phase: dict[tuple[str, str], set[str]] = defaultdict(set)  # by game and phase
        self.accounts = Accounts(limits, clock)
        self.calendar = Calendar()
        self.programs = Programs(store, engine)
        self.quota = RoomQuota(limits)
        self.names = Names(store, self.restore, self.call_off)
        self.listeners: list[CommitListener] = [
            self._note_phase,
            self._tell_parent,
            self.names.after_commit,
        ]
        self._sync = partial(sync_children, store, self.restore, self._open_child, self.call_off)
        self.scheduler = Scheduler(self.enter, self._sync, engine, self.programs, clock)
        self._finished: set[str] = set()  # in memory, but not counted against the limit on rooms
        self._locks = KeyedLock()

    async def recover(self) -> None:
        """Loads the rooms that were running when the server last stopped."""
        for stored in await self.store.running_rooms():
            try:
                live = self._make_live(stored.code, await self._restore_whole(stored), self.store)
            except Refusal as refusal:  # it is tried again whenever somebody asks for it
                log.warning("room %s is not loaded. %s", stored.code, refusal)
            except Exception:
                log.exception("room %s cannot be restored, and is left as it is", stored.code)
            else:
                self.rooms[live.code] = live
                self._note_phase(live)
                self._schedule_or_evict(live)

    def enter(self, code: str, payer: Payer | None = None) -> AbstractAsyncContextManager[LiveRoom]:
        """Locks and loads a room. If the caller fails, the room goes back to its last commit.

        What it stores is charged to `payer`, or else to the room's opener.
        Leaving the block never waits, so no other task runs before the caller's next `await`.
        """
        return _RoomLock(self, code, payer)

    async def find(self, code: str) -> Room | None:
        """Returns a room that is in use without locking it, to read what never changes."""
        return live.room if (live := self.rooms.get(code)) else None

    async def own_game(self, code: str, player: Player) -> OwnGame | None:
        """Returns a room's line in a player's list of games, without loading it."""
        with suppress(Refusal, NotOwner):  # it cannot be loaded for now, or has just moved
            if code in self.rooms:
                async with self.enter(code) as live:
                    return live.room.own_game(code, player, self.clock.now())
            if stored := await self.store.room(code):
                return self.restore(stored).own_game(code, player, self.clock.now())
        return None

    def has_ended(self, code: str) -> bool:
        """Says whether a room that is followed here is over for good."""
        return self.rooms[code].has_ended

    async def unsubscribe(self, viewer: Viewer, codes: Iterable[str]) -> None:
        """Stops the viewer following these rooms. Unlike `leave`, this frees no seat."""
        for code in list(codes):
            try:
                if code in viewer.rooms:  # it may have been dropped meanwhile
                    async with self.enter(code) as live:
                        live.unsubscribe(viewer)
            except Exception:
                log.exception("room %s failed as a viewer went", code)

    async def expel(self, banned: Set[str]) -> None:
        """Takes these players out of the unfinished rooms that are in memory."""
        async for rooms in in_slices(self.rooms.values()):
            for live in rooms:
                for player in live.room.players if live.room.phase != "over" else ():
                    if player.id in banned:
                        await self._expel_from(live.code, player)

    async def _expel_from(self, code: str, player: Player) -> None:
        with suppress(StorageError):  # it is tried again with the next check of bans
            async with self.enter(code) as live:
                if player in live.room.players and not live.has_ended:
                    await live.apply(partial(live.room.expel, player))

    # Opening

    def build(self, game: str, saved: bytes, seq: int = 0) -> Room:
        room = self.types[game](saved, seq, self.limits, self.clock.now())
        room.calendar = self.calendar
        return room

    @asynccontextmanager
    async def keyed(self, key: Key | None) -> AsyncIterator[str | None]:
        """Gives the code of the room with this key, if any. A second caller waits for the first."""
        if key is None:
            yield None
        else:
            async with self._locks.hold(key):
                yield await self.store.room_by_key(key)

    @asynccontextmanager
    async def open(self, room: Room, first: Change, opening: Opening) -> AsyncIterator[LiveRoom]:
        """Like `enter`, for a new room. The command `first` makes its first update."""
        code, opener = await self._unused_code(), opening.opener
        async with self._locks.hold(code):
            if opener:  # a parent is never refused its children
                self.require_space(None if opening.queued_for else opener)
            live = self.rooms[code] = self._make_live(code, room, self.store)
            if opener:
                self.count_against(opener, live)
            try:
                await live.apply(first, opening)
            except Exception:
                self._evict(live)
                raise
            who, address = ", ".join(room.people().values()), opener and opener.address
            log.info("room %s opened: %s by player %s at %s", code, room.game, who, address)
            try:
                yield live
            finally:
                self._schedule_or_evict(live)

    async def _unused_code(self) -> str:
        while True:
            code = "".join(self.rng.choice(ALPHABET) for _ in range(CODE_LENGTH))
            if code not in self.rooms and not await self.store.is_code_taken(code):
                return code

    def require_space(self, opener: Opener | None) -> None:
        """Refuses a room past the limits. At an address's limit, a deserted room may give way."""
        if len(self.rooms) - len(self._finished) >= self.limits.rooms:
            reason = f"The server is at its limit of {self.limits.rooms} rooms."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms")
        if opener and (displaced := self.quota.make_space(opener)):
            spawn(self.call_off(displaced.code, "expired"))

    def count_against(self, opener: Opener, live: LiveRoom) -> None:
        self.quota.add(opener, live)
        live.payer = live.own_payer = Payer(self.accounts, *opener)

    async def call_off(self, code: str, reason: str) -> None:
        """Ends a room with no winner, if it can be reached and stored. It may be asked again."""
        with suppress(StorageError, Refusal):
            await self._enter_and_call_off(code, reason)

    async def _enter_and_call_off(self, code: str, reason: str) -> None:
        async with self.enter(code) as live:
            if live.room.host_room:
                await self.names.follow_host(live)
            if not live.has_ended:
                await live.apply(partial(live.room.call_off, reason))
                await self._sync(live, self.clock.now())  # now, since it may be evicted next

    # Parents and children

    async def _open_child(self, parent: LiveRoom, child: Child, key: Key) -> str:
        async with self.open(self.build(*child), lambda now: [Started()], Opening(key)) as live:
            live.own_payer = parent.own_payer
            if parent.opener and live.room.programs:  # a class is more than one player's work
                live.own_payer = Payer(self.accounts, parent.opener.address, live.code)
            return live.code

    def _tell_parent(self, live: LiveRoom, entry: LogEntry) -> None:
        if parent := live.room.parent:
            spawn(self._wake_parent(parent))

    async def _wake_parent(self, code: str) -> None:
        """Has a room read its children again. One that is not in memory does when it is loaded."""
        async with self._locks.hold(code):
            if live := self.rooms.get(code):
                live.children_due_at = live.children_rest_until
                self.scheduler.plan(live)

    # Loading and evicting

    async def _load(self, code: str) -> LiveRoom:
        return await self._load_from(code, await self.store.room(code))

    async def _load_from(self, code: str, stored: StoredRoom | None) -> LiveRoom:
        if code in self.permanent:
            room: Room = self.permanent[code].start(self.rng, self.limits, self.clock.now())
            room.seq = 1
            return self._make_live(code, room, MemoryLog())
        if stored is None:
            raise Refusal(Code.NO_SUCH_ROOM, f"There is no room {code} on this server.")
        room, final_state = await self._restore_whole(stored), None
        if stored.status == "over":  # the rules may have changed since, so it is shown as it was
            (last,) = await self.store.updates(code, stored.seq - 1, 1)
            final_state = codec.read(codec.decode(last)["state"], room.state)
        live = self._make_live(code, room, self.store)
        live.final_state = final_state
        if live.has_ended:
            await self.names.update(live)
        return live

    def restore(self, stored: StoredRoom) -> Room:
        room = self.build(stored.game, stored.saved, stored.seq)
        room.note_outage(self.clock.now())
        return room

    async def _restore_whole(self, stored: StoredRoom) -> Room:
        """Returns a room that can be shown. One stored before 0.2.0 may have to run a breed."""
        if job := (room := self.restore(stored)).pending:
            answer = await self.programs.run_for(stored.code, job, "referee", None)
            if room.settle(answer, self.clock.now()):  # which would end it, unstored
                raise Refusal(Code.NOT_ALLOWED, "That game's code does not run in the sandbox.")
        return room

    def _make_live(self, code: str, room: Room, log: Log) -> LiveRoom:
        return LiveRoom(code, room, Audience(code), log, self.clock, self.listeners, self.programs)

    def _release(self, live: LiveRoom, has_failed: bool) -> None:
        """Ends a caller's use of a room. It never raises, since the caller may have committed."""
        try:
            if has_failed:
                live.roll_back()
        except Exception:  # a room that is half loaded must be neither shown nor stored
            log.exception("room %s cannot be rolled back, and is left as the log has it", live.code)
            live.audience.dismiss()
            self._evict(live)
            return
        try:
            self._schedule_or_evict(live)
        except Exception:
            log.exception("room %s cannot be scheduled", live.code)

    def _schedule_or_evict(self, live: LiveRoom) -> None:
        if live.is_summary_stale:
            live.is_summary_stale = False
            self.public_rooms.put(live.code, live.summary())
        if live.has_ended:
            if live.code not in self._finished and live.room.programs:
                self.engine.forget(live.code)
            self._finished.add(live.code)
            self.quota.remove(live)
        if live.audience or live.status == "running":
            self.scheduler.plan(live)
        elif live.is_permanent:  # it stays, as there is nothing to load it from
            self.scheduler.cancel_timer(live)
        else:
            self._evict(live)

    def _note_phase(self, live: LiveRoom, entry: LogEntry | None = None) -> None:
        self._forget_phase(live)
        self.codes_by_phase[live.room.game, live.room.phase].add(live.code)

    def _forget_phase(self, live: LiveRoom) -> None:
        for codes in self.codes_by_phase.values():
            codes.discard(live.code)

    def _evict(self, live: LiveRoom) -> None:
        del self.rooms[live.code]
        self.public_rooms.put(live.code, None)
        self._forget_phase(live)
        self._finished.discard(live.code)
        self.scheduler.cancel_timer(live)
        self.quota.remove(live)


class _RoomLock:
    """The context manager of `RoomManager.enter`. A class costs a turn less than a generator."""

    __slots__ = ("_code", "_live", "_manager", "_payer")

    def __init__(self, manager: RoomManager, code: str, payer: Payer | None) -> None:
        self._manager, self._code, self._payer = manager, code, payer
        self._live: LiveRoom | None = None

    async def __aenter__(self) -> LiveRoom:
        manager, code = self._manager, self._code
        await manager._locks.acquire(code)
        try:
            live = manager.rooms.get(code)
            if live is None:
                live = manager.rooms[code] = await manager._load(code)
                manager._note_phase(live)
            self._live = live
            if manager.scheduler.may_be_due(live):
                live.payer = live.own_payer
                await manager.scheduler.catch_up(live)
            live.lend_to(self._payer)
        except BaseException as error:
            await self.__aexit__(type(error), error, None)
            raise
        return live

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self._live:
            has_failed = isinstance(error, Exception) and not isinstance(error, Refusal)
            self._manager._release(self._live, has_failed)
            self._live.payer = self._live.own_payer  # or it would keep a visitor's account alive
        self._manager._locks.release(self._code)
