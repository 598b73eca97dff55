"""One client's conversation: bytes in, exactly one reply a request out. It knows no sockets."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from msgspec import Struct

from fowlplay_protocol import PROTOCOL_VERSION, codec, requests
from fowlplay_protocol.codes import PUBLIC_ISLAND, read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Accepted, Standing, Welcome
from fowlplay_protocol.text import NameTooLong, clean_name, quoted
from fowlplay_server.hall.live_room import LiveRoom
from fowlplay_server.net.rates import Allowance
from fowlplay_server.net.service import Service
from fowlplay_server.rooms.duel import DuelRoom
from fowlplay_server.rooms.room import Player, Room
from fowlplay_server.storage import players
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_NOBODY = Player("", "")


class Session:
    """Requests are answered one at a time, in the order they came."""

    def __init__(self, service: Service, address: str, send: Callable[[bytes], None]) -> None:
        self.player = _NOBODY
        self.rooms: set[str] = set()
        self._send = send
        self._service = service
        self._hall = hall = service.hall
        self._address = address
        self._rate = Allowance(
            hall.limits.message_burst, hall.limits.messages_per_second, hall.clock.now()
        )
        # About the request in hand:
        self._id: int | None = None
        self._too_fast = False
        self._answered = False
        service.sessions.add(self)

    @property
    def greeted(self) -> bool:
        return self.player is not _NOBODY

    def send(self, message: bytes) -> None:
        self._send(message)

    async def close(self) -> None:
        self._service.sessions.discard(self)
        await self._hall.walk_out(self, self.rooms)

    async def receive(self, data: bytes | str) -> None:
        self._id, self._too_fast = None, not self._rate.spend(self._hall.clock.now())
        self._answered = False
        try:
            message = codec.decode(data)
            self._id = codec.request_id(message)
            await self._answer(codec.read_request(message))
        except Refusal as refusal:
            self._refuse(refusal)
        except StorageError as error:
            log.error("a request was refused because of the database: %s", error)
            self._refuse(Refusal(Code.UNAVAILABLE, "The server cannot save right now. Try again."))
        except Exception:
            log.exception("a request from player %s failed", self.player.id)
            self._refuse(Refusal(Code.INTERNAL, "The server made a mistake. Nothing has changed."))

    async def _answer(self, request: requests.Request) -> None:
        if isinstance(request, requests.Hello):
            await self._hello(request)
            return
        if not self.greeted:
            raise Refusal(Code.HELLO_FIRST, "Say hello first.")
        if isinstance(request, requests.Create | requests.Join | requests.Watch):
            await self._make_space()
        match request:
            case requests.Check():
                async with self._enter(request.room) as live:
                    self._try_action(live.rehearsal(), request)
                    self._require_pace()
                    self._ok()
            case requests.Act():
                async with self._enter(request.room) as live:
                    self._require_pace(lambda: self._try_action(live.rehearsal(), request))
                    await live.act(self.player, request, lambda seq: self._ok(Accepted(seq)))
            case requests.Create():
                await self._create(request)
            case requests.Join():
                async with self._enter(request.room) as live:
                    self._admit(live.code, lambda: self._try_join(live.rehearsal(), request.breed))
                    await live.join(self.player, request.breed)
                    self._ok(live.subscribe(self))
            case requests.Watch():
                async with self._enter(request.room) as live:
                    self._admit(live.code)
                    self._ok(live.subscribe(self))
            case requests.Leave():
                async with self._enter(request.room) as live:
                    self._require_pace()
                    await live.leave(self)
                    self._ok()
            case requests.Peek():
                async with self._enter(request.room) as live:
                    self._require_pace()
                    self._ok(self._standing(live))
            case requests.History():
                async with self._enter(request.room) as live:
                    self._require_pace()
                    self._ok(await live.history(request.after))
            case requests.Hint():
                async with self._enter(request.room) as live:
                    game = _duel(live).game_to_hint_at(self.player)
                self._require_pace()
                self._ok(await self._service.coaching.hint(self._address, game))
            case requests.Review():
                async with self._enter(request.room) as live:
                    duel = _duel(live).transcript()
                self._require_pace()
                coaching = self._service.coaching
                self._ok(await coaching.review(self._address, live.code, duel, request.ply))
            case requests.ListRooms():
                self._require_pace()
                self._ok(self._hall.public_rooms(request.after or ""))
            case requests.Info():
                self._require_pace()
                self._ok(self._service.info)
            case requests.Share():
                self._require_pace()
                self._ok(await self._service.share(request))

    async def _hello(self, hello: requests.Hello) -> None:
        store, limits, clock = self._hall.store, self._hall.limits, self._hall.clock
        if self.greeted:
            raise Refusal(Code.BAD_MESSAGE, "This connection has already said hello.")
        try:  # a returning player keeps their name, so theirs is not looked at
            name = "" if hello.token else clean_name(hello.name, limits.name_length)
        except ValueError as error:
            limit = "name_length" if isinstance(error, NameTooLong) else None
            raise Refusal(Code.BAD_MESSAGE, str(error), limit) from None
        if hello.protocol != PROTOCOL_VERSION:
            reason = f"This server speaks protocol {PROTOCOL_VERSION}, not {hello.protocol}."
            raise Refusal(Code.UNSUPPORTED_PROTOCOL, reason)
        if token := hello.token:
            player = await players.recognise(store, token, clock.date())
            self._require_pace()
        else:
            self._require_pace()
            if not self._service.new_players.spend(self._address, clock.now()):
                reason = "Too many new players from your address. Wait a minute."
                raise Refusal(Code.RATE_LIMITED, reason, "new_players_per_minute")
            player, token = await players.register(store, name, limits.name_length, clock.date())
        self.player = player
        self._ok(Welcome(player.id, player.name, token))

    async def _create(self, request: requests.Create) -> None:
        hall = self._hall
        async with hall.keyed(self.player, request.key) as made_before:
            if made_before:
                async with self._enter(made_before) as live:
                    self._admit(live.code)
                    if live.room.free_seat(self.player) is not None:  # they may have left it
                        await live.join(self.player, request.breed)
                    self._ok(live.subscribe(self))
                return
            self._admit(None, lambda: hall.prepare(request, self.player))
            async with hall.create(request, self.player, self._address) as live:
                self._ok(live.subscribe(self))

    def _standing(self, live: LiveRoom) -> Standing:
        room = live.room
        return Standing(
            live.code,
            room.game,
            room.phase,
            seat=room.seat_of(self.player),
            present=self.player.id in live.audience.present,
            free_seat=room.free_seat(self.player) is not None,
        )

    @asynccontextmanager
    async def _enter(self, text: str) -> AsyncIterator[LiveRoom]:
        """A private room's code is its only lock, so guessing at codes is limited."""
        guesses, now = self._service.wrong_codes, self._hall.clock.now()
        code = read_code(text)
        # Past the limit a right guess has to fail too, or it would stand out from the wrong ones.
        if guesses.is_spent(self._address, now) and not await self._knows(code):
            reason = "Too many wrong room codes from your address. Wait a minute."
            raise Refusal(Code.RATE_LIMITED, reason, "wrong_codes_per_minute")
        try:
            if code is None:
                raise Refusal(Code.NO_SUCH_ROOM, f"{quoted(text)} is not a room code.")
            async with self._hall.enter(code) as live:
                yield live
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM:
                guesses.spend(self._address, now)
            raise

    async def _knows(self, code: str | None) -> bool:
        """Whether the room is no guess: one classmate guessing must not lock out the rest."""
        if code is None:
            return False
        live = self._hall.rooms.get(code)
        if code == PUBLIC_ISLAND or code in self.rooms or (live and live.room.public):
            return True
        return await self._hall.store.has_sat(self.player.id, code)

    def _require_pace(self, rehearse: Callable[[], object] = lambda: None) -> None:
        """`rate_limited` comes last among the codes, so `rehearse` first looks for any other."""
        if self._too_fast:
            rehearse()
            reason = (
                f"Slow down: at most {self._hall.limits.messages_per_second} messages a second."
            )
            raise Refusal(Code.RATE_LIMITED, reason, "messages_per_second")

    async def _make_space(self) -> None:
        """Finished rooms have no more to say, so they give way: no client has to leave them."""
        hall = self._hall
        if len(self.rooms) >= hall.limits.rooms_per_connection:
            await hall.walk_out(self, (code for code in self.rooms if hall.rooms[code].has_ended))

    def _admit(self, code: str | None, rehearse: Callable[[], object] = lambda: None) -> None:
        """Like `_require_pace`, for a request that subscribes."""
        self._require_pace(rehearse)
        most = self._hall.limits.rooms_per_connection
        if code not in self.rooms and len(self.rooms) >= most:
            rehearse()
            reason = f"A connection can follow at most {most} rooms. Leave one first."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_connection")

    def _try_action(self, room: Room, request: requests.Act) -> None:
        room.act(self.player, request.action, request.ply, self._hall.clock.now())

    def _try_join(self, room: Room, breed: str | None) -> None:
        room.join(self.player, breed, self._hall.clock.now())

    def _ok(self, reply: Struct | None = None) -> None:
        self._send(codec.encode_ok(self._id, reply))
        self._answered = True
        self._service.replies["ok"] += 1

    def _refuse(self, refusal: Refusal) -> None:
        if not self._answered:  # a room can still fail after the commit, when the `ok` stands
            self._service.replies[refusal.code] += 1
            self._send(codec.encode_error(self._id, refusal))


def _duel(live: LiveRoom) -> DuelRoom:
    if not isinstance(live.room, DuelRoom):
        raise Refusal(Code.NOT_ALLOWED, "The coach knows only duels.")
    return live.room
