"""The rooms of one node. It has a room only while PostgreSQL says that it owns it."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from operator import attrgetter
from random import Random

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.replies import OwnGame
from fowlplay_server.background import spawn
from fowlplay_server.clock import Clock
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.audience import ClusterAudiences
from fowlplay_server.cluster.rpc import Respond, Rpc
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.postgres.locks import Locked
from fowlplay_server.storage.postgres.store import PostgresStore
from fowlplay_server.storage.store import Log, NoLease, NotOwner, StorageError
from fowlplay_server.workers.engine import Engine

log = logging.getLogger(__name__)

_ACK_SECONDS = 5
_RETRY_SECONDS = 60  # before a room that failed to load is tried again unasked


class ClusterRoomManager(RoomManager):
    """A `RoomManager` that claims a room before loading it, or else raises `NotOwner`."""

    store: PostgresStore

    def __init__(
        self,
        store: PostgresStore,
        rpc: Rpc,
        engine: Engine,
        limits: Limits,
        clock: Clock,
        rng: Random,
    ) -> None:
        super().__init__(store, engine, limits, clock, rng)
        self.node = store.lease.node
        self.rpc = rpc
        self.audiences = ClusterAudiences(rpc, store)
        self.is_open = False
        self.term = 0  # how often it has opened
        self.waiting: set[str] = set()  # rooms that lately failed to load: claimed only if asked
        rpc.answer(messages.ChildChanged, self._on_child_changed)
        rpc.answer(messages.AskOwnGame, self._on_ask_own_game)
        rpc.on(messages.EndRoom, self._on_end_room)

    def start_serving(self) -> None:
        self.is_open = True
        self.term += 1

    async def stop_serving(self) -> None:
        """Lets what is under way finish, and forgets every room. Their viewers stay."""

        async def evict(key: Hashable) -> None:
            async with self._locks.hold(key):
                if isinstance(key, str) and (live := self.rooms.get(key)):
                    self._evict(live)

        self.is_open = False
        await asyncio.gather(*map(evict, {*self.rooms, *self._locks.held()}))

    def pause_viewers(self) -> None:
        for code, audience in self.audiences.items():
            audience.is_paused = True
            audience.tell(codec.encode_notice("paused", room=code))

    def require_open(self) -> None:
        if not self.is_open:
            raise NoLease
        self.store.lease.require()

    def enter(self, code: str, payer: Payer | None = None) -> AbstractAsyncContextManager[LiveRoom]:
        self.require_open()
        return super().enter(code, payer)

    async def find_owner(self, code: str) -> None:
        """Takes the room over if nobody has it, or else notes who has."""
        try:
            async with self.enter(code):
                pass
        except StorageError:
            pass
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("room %s failed", code)
            if (audience := self.audiences.get(code)) and code in self.waiting:
                audience.start_over()  # so that they ask again, and are told why it waits
            elif audience:  # it has been forgotten
                audience.dismiss()

    def change_audience(self, code: str, change: Callable[[LiveRoom], None]) -> None:
        """Changes the audience of a room that is here, in the order of the calls."""

        async def enter_and_change() -> None:
            with suppress(StorageError, Refusal):
                async with self.enter(code) as live:
                    change(live)

        if code in self.rooms:
            spawn(enter_and_change())

    def has_ended(self, code: str) -> bool:
        return super().has_ended(code) if code in self.rooms else self.audiences[code].has_ended

    async def find(self, code: str) -> Room | None:
        stored = await self.store.room(code)
        with suppress(Exception):  # it is damaged or lacks a file, which `_load` reports
            return self.restore(stored) if stored and stored.status != "over" else None
        return None

    async def own_game(self, code: str, player: Player) -> OwnGame | None:
        """Asks the room's owner if it has one, since only that knows its clocks."""
        if code not in self.rooms and (owner := await self.store.owner(code)) not in (
            None,
            self.node,
        ):
            with suppress(StorageError):  # then the stored room has to do
                question = messages.AskOwnGame(code, player)
                found: OwnGame | None = await self.rpc.ask(owner, question, 1, attrgetter("game"))
                return found
        return await super().own_game(code, player)

    async def _on_ask_own_game(
        self, sender: int, message: messages.AskOwnGame, respond: Respond
    ) -> None:
        respond(messages.OwnGameFound(await super().own_game(message.room, message.player)))

    async def unsubscribe(self, viewer: Viewer, codes: Iterable[str]) -> None:
        for code in list(codes):
            if code in viewer.rooms and code in self.rooms:
                with suppress(StorageError, Refusal):
                    async with self.enter(code) as live:
                        live.unsubscribe(viewer)
            if code in viewer.rooms:
                self.remove_viewer(viewer, code)

    def remove_viewer(self, viewer: Viewer, code: str) -> None:
        """Removes a viewer without entering the room, which may be another node's."""
        audience = self.audiences[code]
        audience.remove(viewer)
        if audience.owner is not None and self.is_open:
            self.rpc.send(audience.owner, messages.Unsubscribe(code, id(viewer)))
        self.change_audience(code, LiveRoom.update_presence)

    async def _enter_and_call_off(self, code: str, reason: str) -> None:
        try:
            await super()._enter_and_call_off(code, reason)
        except NotOwner as elsewhere:
            if elsewhere.node is not None:
                self.rpc.send(elsewhere.node, messages.EndRoom(code, reason))

    def _on_end_room(self, sender: int, message: messages.EndRoom) -> None:
        if message.room in self.rooms:
            spawn(self.call_off(message.room, message.reason))

    async def _wake_parent(self, code: str) -> None:
        if code in self.rooms:
            await super()._wake_parent(code)
            return
        with suppress(StorageError):  # a new owner reads the children as it loads the room
            if (owner := await self.store.owner(code)) not in (None, self.node):
                await self.rpc.ask(owner, messages.ChildChanged(code), _ACK_SECONDS, bool)

    async def _on_child_changed(
        self, sender: int, message: messages.ChildChanged, respond: Respond
    ) -> None:
        respond(messages.Ack())
        await super()._wake_parent(message.room)

    async def _load(self, code: str) -> LiveRoom:
        if (audience := self.audiences.get(code)) and audience.owner is not None:
            raise NotOwner(code, audience.owner)
        self.require_open()
        try:
            claim = await self.store.owners.claim(code)
        except Locked:
            raise NotOwner(code, None) from None
        if claim and claim.owner != self.node:
            if audience := self.audiences.get(code):
                audience.owner = claim.owner
            raise NotOwner(code, claim.owner)
        try:
            return await self._load_from(code, claim.room if claim else None)
        except Exception as error:
            self.store.owners.release(code)
            if claim and not isinstance(error, StorageError) and code not in self.waiting:
                self.waiting.add(code)
                again_at = self.clock.now() + _RETRY_SECONDS
                self.clock.call_at(again_at, partial(self.waiting.discard, code))
            raise

    def _make_live(self, code: str, room: Room, log: Log) -> LiveRoom:
        self.require_open()
        audience = self.audiences[code]
        audience.owner = None
        if audience.seq > room.seq:
            audience.start_over()
        audience.catch_up_to(room.seq)
        live = LiveRoom(code, room, audience, log, self.clock, self.listeners, self.programs)
        if audience:
            live.update_presence()
            audience.tell(live.resumed_notice())
            audience.is_paused = False
        return live

    def _evict(self, live: LiveRoom) -> None:
        super()._evict(live)
        audience = self.audiences[live.code]
        audience.remove_all_remote()
        audience.owner = None
        if not audience:
            del self.audiences[live.code]
        if self.is_open:  # otherwise all go at once, with the lease
            self.store.owners.release(live.code)
