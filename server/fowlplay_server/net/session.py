"""What a request's handler is given: the client's session, and the server's shared parts."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fowlplay_protocol import codec
from fowlplay_protocol.addresses import is_loopback
from fowlplay_protocol.codes import read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import ServerInfo, Shared, Snapshot
from fowlplay_protocol.requests import AskInvite, Share
from fowlplay_protocol.text import quoted
from fowlplay_protocol.tokens import Exchange
from fowlplay_server.fairness.bucket import Bucket
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.net.frozen_tables import FrozenTables
from fowlplay_server.player import Player
from fowlplay_server.rooms.audience import Socket
from fowlplay_server.rooms.live_room import LiveRoom, Opener
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.social.chat import Chat
from fowlplay_server.social.lobby import Lobby
from fowlplay_server.social.pairing import Queue

_ROOMS_BEFORE_PRUNING = 8
_NOBODY = Player("", "")
_WRONG_CODES = "wrong_codes_per_minute"


class Owner(NamedTuple):
    """What the on-demand server has for its own machine's player, who can read `secret`."""

    secret: str
    folder: Path
    share: Callable[[Share], Awaitable[Shared]]
    share_for_page: Callable[[str, AskInvite], Awaitable[Shared | None]]
    page_key: Callable[[str], str]


@dataclass
class Context:
    """The parts of a server that all its sessions share."""

    manager: RoomManager
    lobby: Lobby
    queue: Queue
    chat: Chat
    info: Callable[[], ServerInfo]
    owner: Owner | None = None
    public_url: str | None = None  # which links then carry
    has_workshop: Callable[[], bool] = bool  # whether everybody may have it run their code
    frozen_tables: FrozenTables = field(default_factory=FrozenTables)


class Session:
    """One connected client: who they are, and which rooms they follow."""

    def __init__(self, context: Context, address: str, socket: Socket) -> None:
        self.context = context
        self.manager = manager = context.manager
        limits = manager.limits
        self.address = address
        self.socket = socket
        self.decode = codec.decode  # or `decode_json`
        self.player = _NOBODY
        self.token_hash = b""
        self.only_room: str | None = None  # if its token came from a host's code for a seat
        self.exchange: Exchange | None = None  # from a `challenge` until the `hello`
        self.rooms: dict[str, None] = {}
        self.upload: tuple[str, ...] = ()  # the pieces so far of a text that needs several messages
        self.message_rate = Bucket(
            "messages_per_second", limits.message_burst, limits.messages_per_second
        )
        self.payer = Payer(manager.accounts, address)
        self.waiting_since: float | None = None

    @property
    def greeted(self) -> bool:
        return self.player is not _NOBODY

    @property
    def opener(self) -> Opener:
        return Opener(self.address, self.player.id)

    @property
    def owner(self) -> Owner | None:
        """What this machine's own server has for its player, if the client is on this machine."""
        return self.context.owner if is_loopback(self.address) else None

    def require_owner(self, secret: str) -> Owner:
        if not (self.owner and secrets.compare_digest(secret.encode(), self.owner.secret.encode())):
            raise Refusal(Code.NOT_ALLOWED, "Only this machine's own player can do that.")
        return self.owner

    def lag(self, now: float) -> float:
        """Returns how long the request in hand has been on its way and waiting here."""
        return self.socket.lag() + (0 if self.waiting_since is None else now - self.waiting_since)

    def has_space_for(self, code: str | None) -> bool:
        return code in self.rooms or len(self.rooms) < self.manager.limits.rooms_per_connection

    def require_space_for(self, code: str | None) -> None:
        if not self.has_space_for(code):
            most = self.manager.limits.rooms_per_connection
            reason = f"A connection can follow at most {most} rooms. Leave one first."
            raise Refusal(Code.LIMIT_REACHED, reason, "rooms_per_connection")

    async def make_space(self) -> None:
        """Stops following the oldest finished rooms, so that no client has to leave them."""
        manager = self.manager
        most = min(_ROOMS_BEFORE_PRUNING, manager.limits.rooms_per_connection)
        if (too_many := len(self.rooms) + 1 - most) > 0:
            await manager.unsubscribe(self, islice(filter(manager.has_ended, self.rooms), too_many))

    def follow(self, live: LiveRoom, is_hidden: bool = False) -> Snapshot:
        """Subscribes to the room. The handler has to return the snapshot without awaiting."""
        self.require_space_for(live.code)
        if live.room.resting and live.opener is None and not (live.has_ended or live.is_permanent):
            self.manager.require_space(self.opener)  # it is in memory only for this session
            self.manager.count_against(self.opener, live)
        if live.room.seat_of(self.player) is not None:
            self.socket.measure_lag()
        return live.subscribe(self, is_hidden)

    def enter(self, text: str) -> AbstractAsyncContextManager[LiveRoom]:
        """Like `RoomManager.enter`, for a code as a client has typed it."""
        if text in self.rooms:
            return self.manager.enter(text, self.payer)
        return self._enter_by_code(text)

    @asynccontextmanager
    async def _enter_by_code(self, text: str) -> AsyncIterator[LiveRoom]:
        """Limits wrong guesses, because its code is all that keeps a private room private."""
        code = read_code(text)
        # Past the limit a right guess has to wait too, or it would stand out from the wrong ones.
        try:
            self.payer.require(_WRONG_CODES)
        except Refusal:
            if not (code and await self._knows(code)):
                raise
        try:
            if code is None:
                raise Refusal(Code.NO_SUCH_ROOM, f"{quoted(text)} is not a room code.")
            async with self.manager.enter(code, self.payer) as live:
                yield live
        except Refusal as refusal:
            if refusal.code == Code.NO_SUCH_ROOM:
                self.payer.charge(_WRONG_CODES)
            raise

    async def _knows(self, code: str) -> bool:
        """Says whether the code is no guess. One classmate's guesses must not lock out the rest."""
        if code in self.manager.permanent or code in self.rooms:
            return True
        room = await self.manager.find(code)
        return bool(room and room.public) or await self.manager.store.has_had_seat(
            self.player.id, code
        )
