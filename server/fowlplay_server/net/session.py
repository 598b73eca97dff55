"""One client's side of the conversation: who they are, their pace, and the request in hand."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from itertools import islice

from msgspec import Struct

from fowlplay_protocol import codec
from fowlplay_protocol.codes import PUBLIC_ISLAND, read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.text import quoted
from fowlplay_server.rooms.audience import Line
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.net.rate_limits import TokenBucket
from fowlplay_server.net.service import Service
from fowlplay_server.rooms.room import Player
from fowlplay_server.storage.store import StorageError

_BYTES_A_MESSAGE = 4096  # of a large reply, which counts as several against the rate
_ROOMS_BEFORE_TIDYING = 8
_NOBODY = Player("", "")

Rehearsal = Callable[[], object]
"""Tries a request on a copy, to raise whichever refusal comes ahead of a limit's."""


class Session:
    def __init__(self, service: Service, address: str, line: Line) -> None:
        self.service = service
        self.manager = manager = service.manager
        self.address = address
        self.line = line
        self.player = _NOBODY
        self.rooms: dict[str, None] = {}
        self._rate = TokenBucket(
            manager.limits.message_burst, manager.limits.messages_per_second, manager.clock.now()
        )
        # About the request in hand:
        self.request_id: int | None = None
        self.too_fast = False
        self._answered = False

    @property
    def greeted(self) -> bool:
        return self.player is not _NOBODY

    async def close(self) -> None:
        self.service.lobby.unfollow(self)
        with suppress(StorageError):  # it is out of the queue even if that cannot be stored yet
            await self.service.matchmaker.dequeue(self)
        await self.manager.unsubscribe(self, self.rooms)
        self.service.sessions.discard(self)
        self.service.closed += 1

    # Exactly one reply a request

    def begin_request(self) -> None:
        self.request_id, self._answered = None, False
        self.too_fast = not self._rate.spend(self.manager.clock.now())

    def ok(self, reply: Struct | None = None, more_to_come: bool = False) -> None:
        self.send_ok(codec.encode_ok(self.request_id, reply), more_to_come)

    def send_ok(self, message: bytes, more_to_come: bool) -> None:
        (self.line.hold if more_to_come else self.line.send)(message)
        if len(message) > _BYTES_A_MESSAGE:
            self._rate.charge(len(message) // _BYTES_A_MESSAGE)
        self._answered = True
        self.service.replies["ok"] += 1

    def refuse(self, refusal: Refusal) -> None:
        if not self._answered:  # a room can still fail after the commit, when the `ok` stands
            self.service.replies[refusal.code] += 1
            self.line.send(codec.encode_error(self.request_id, refusal))

    # Limits

    def require_pace(self, rehearse: Rehearsal = lambda: None) -> None:
        """`rate_limited` comes last among the codes, so any other is looked for first."""
        if self.too_fast:
            rehearse()
            reason = f"Slow down: at most {self.manager.limits.messages_per_second} messages a second."
            raise Refusal(Code.RATE_LIMITED, reason, "messages_per_second")

    def admit(self, code: str | None, rehearse: Rehearsal = lambda: None) -> None:
        """Like `require_pace`, for a request that subscribes."""
        self.require_pace(rehearse)
        if not self.has_space_for(code):
            rehearse()
            most = self.manager.limits.rooms_per_connection
            reason = f"A connection can follow at most {most} rooms. Leave one first."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_connection")

    def has_space_for(self, code: str | None) -> bool:
        return code in self.rooms or len(self.rooms) < self.manager.limits.rooms_per_connection

    def require_seat_allowance(self) -> None:
        """Opening a room or taking a seat is stored for good, so its rate is limited apart."""
        if not self.service.seats_taken.spend(self.address, self.manager.clock.now()):
            reason = "Too many rooms opened or joined from your address. Wait a moment."
            raise Refusal(Code.RATE_LIMITED, reason, "seats_per_minute")

    def follow(self, live: LiveRoom) -> None:
        """Answers with the room's snapshot, and subscribes."""
        if live.room.resting and live.opened_from is None and not live.has_ended:
            self.manager.require_space(self.address)  # it is in memory only because of us
            self.manager.count_against(self.address, live)
        self.ok(live.subscribe(self))

    async def make_space(self) -> None:
        """The oldest finished rooms give way to a new one, so no client has to leave them."""
        manager = self.manager
        too_many = (
            len(self.rooms) + 1 - min(_ROOMS_BEFORE_TIDYING, manager.limits.rooms_per_connection)
        )
        if too_many > 0:
            await manager.unsubscribe(self, islice(filter(manager.has_ended, self.rooms), too_many))

    def enter(self, text: str) -> AbstractAsyncContextManager[LiveRoom]:
        return self.manager.enter(text) if text in self.rooms else self._enter_by_code(text)

    @asynccontextmanager
    async def _enter_by_code(self, text: str) -> AsyncIterator[LiveRoom]:
        """A private room's code is its only lock, so guessing at codes is limited."""
        guesses, now = self.service.wrong_codes, self.manager.clock.now()
        code = read_code(text)
        # Past the limit a right guess has to fail too, or it would stand out from the wrong ones.
        if guesses.is_spent(self.address, now) and not await self._knows(code):
            reason = "Too many wrong room codes from your address. Wait a minute."
            raise Refusal(Code.RATE_LIMITED, reason, "wrong_codes_per_minute")
        try:
            if code is None:
                raise Refusal(Code.NO_SUCH_ROOM, f"{quoted(text)} is not a room code.")
            if self.too_fast and code not in self.manager.rooms and await self._exists(code):
                self.require_pace()  # sooner than read it in, only to refuse
            async with self.manager.enter(code) as live:
                yield live
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM:
                guesses.spend(self.address, now)
            raise

    async def _exists(self, code: str) -> bool:
        return code == PUBLIC_ISLAND or await self.manager.store.was_used(code)

    async def _knows(self, code: str | None) -> bool:
        """Whether the room is no guess: one classmate guessing must not lock out the rest."""
        if code is None:
            return False
        if code == PUBLIC_ISLAND or code in self.rooms:
            return True
        room = await self.manager.find(code)
        return bool(room and room.public) or await self.manager.store.has_sat(self.player.id, code)
