"""One player's connection to a server, and the rooms that it follows."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from fowlplay_client.library.invite import server_url
from fowlplay_client.library.link import Link, Message
from fowlplay_client.library.room import Room
from fowlplay_protocol import codec, replies, requests
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.duel import DuelState
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.island import IslandState
from fowlplay_protocol.replies import Snapshot, State, Update

T = TypeVar("T")

Server = str | Callable[[], Awaitable[str]]
"""A URL, or a function that is asked for one before each attempt to connect."""


@asynccontextmanager
async def connect(
    server: Server, name: str, *, token: str | None = None, ca_file: Path | str | None = None
) -> AsyncIterator["Client"]:
    """Connects as a new player called `name`, or as the one whose `token` is given.

    Raises `Unreachable` or `Refusal` if that fails. After that, a broken link is mended quietly.
    """
    client = Client(server, ca_file)
    await client._link.open(name, token)
    try:
        yield client
    finally:
        await client._close()


class Client:
    """Made by `connect`. Every request raises `Refusal` if the server turns it down."""

    def __init__(self, server: Server, ca_file: Path | str | None) -> None:
        async def locate() -> str:
            return server_url(server) if isinstance(server, str) else await server()

        self._link = Link(locate, ca_file, self._on_push, self._on_link_change)
        self._rooms: dict[str, Room[Any]] = {}
        self._returns: list[asyncio.Task[None]] = []
        self._shares: list[requests.Share] = []

    @property
    def player(self) -> str:
        return self._link.welcome.player

    @property
    def name(self) -> str:
        return self._link.welcome.name

    @property
    def token(self) -> str:
        """Whoever has this is the player. Keep it as you would a password."""
        return self._link.welcome.token

    async def info(self) -> replies.ServerInfo:
        return await self._ask(requests.Info(), replies.ServerInfo)

    async def create_duel(self, breed: str | None = None, **options: Any) -> Room[DuelState]:
        return await self._create("duel", options, breed)

    async def create_island(self, **options: Any) -> Room[IslandState]:
        return await self._create("island", options, None)

    async def join(self, code: str, breed: str | None = None) -> Room[Any]:
        """Takes a seat, or returns to one."""
        return await self._link.ask(requests.Join(code, breed), partial(self._follow, seated=True))

    async def watch(self, code: str = PUBLIC_ISLAND) -> Room[Any]:
        return await self._link.ask(requests.Watch(code), partial(self._follow, seated=False))

    async def peek(self, code: str) -> replies.Standing:
        """Where this player stands in a room, without entering it."""
        return await self._ask(requests.Peek(code), replies.Standing)

    async def rooms(self) -> list[replies.RoomSummary]:
        """All the public rooms."""
        page = await self._ask(requests.ListRooms(), replies.RoomPage)
        rooms = list(page.rooms)
        while page.next is not None:
            page = await self._ask(requests.ListRooms(page.next), replies.RoomPage)
            rooms += page.rooms
        return rooms

    async def history(self, code: str, after: int = 0) -> list[Update[State]]:
        """A room's updates with a seq above `after`."""
        updates: list[Update[State]] = []
        while True:
            page = await self._ask(requests.History(code, after), replies.HistoryPage)
            updates += (codec.read_update(code, update) for update in page.updates)
            if not (page.more and page.updates):
                return updates
            after = updates[-1].seq

    async def review(self, code: str) -> AsyncIterator[ReviewPage]:
        """The coach's marks on a finished duel, a page at a time. It waits for a busy coach."""
        ply: int | None = 0
        refusals = 0
        while ply is not None:
            try:
                page = await self._ask(requests.Review(code, ply), ReviewPage)
            except Refusal as refusal:
                refusals += 1
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED) or refusals > 30:
                    raise
                await asyncio.sleep(1)
            else:
                ply, refusals = page.next, 0
                yield page

    async def share(
        self, code: str, secret: str, port: int | None = None, host: str | None = None
    ) -> int:
        """Has this machine's own server listen on the network for a room. Returns the port."""
        shared = await self._ask(requests.Share(code, secret, port, host), replies.Shared)
        self._shares.append(requests.Share(code, secret, shared.port, host))
        return shared.port

    async def _ask(self, request: requests.Request, shape: type[T]) -> T:
        return await self._link.ask(request, partial(codec.read, shape=shape))

    async def _create(
        self, game: Literal["duel", "island"], options: dict[str, Any], breed: str | None
    ) -> Room[Any]:
        request = requests.Create(game, options, breed, key=secrets.token_hex(8))
        return await self._link.ask(request, partial(self._follow, seated=True))

    def _follow(self, reply: Message, seated: bool) -> Room[Any]:
        snapshot = codec.read(reply, Snapshot)
        code = snapshot.room
        if room := self._rooms.get(code):
            room._take_snapshot(snapshot)
        else:
            room = Room(self._link, snapshot, None, lambda: self._rooms.pop(code, None))
            self._rooms[code] = room
        if seated:
            room.seat = snapshot.seat
        return room

    def _on_push(self, message: Message) -> None:
        code = message.get("room")
        room = self._rooms.get(code) if isinstance(code, str) else None
        if room and message.get("type") == "update":
            room._take_update(codec.read_update(room.code, message))
        elif room and (message.get("type"), message.get("kind")) == ("notice", "presence"):
            room._take_presence(codec.read(message, replies.Presence))

    def _on_link_change(self) -> None:
        for task in self._returns:
            task.cancel()
        self._returns = []
        for room in list(self._rooms.values()):
            if self._link.failure:
                room._close(self._link.failure)
            elif self._link.connected:
                self._returns.append(asyncio.create_task(self._return_to(room)))
            else:
                room._take_link(False)
        if self._link.connected:
            self._returns.append(asyncio.create_task(self._share_again()))

    async def _return_to(self, room: Room[Any]) -> None:
        while True:
            try:
                await self._catch_up(room)
                return
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    room._close(refusal)
                    return
            await asyncio.sleep(1)

    async def _catch_up(self, room: Room[Any]) -> None:
        """Subscribes first, so that no update can fall between the history and the snapshot.

        Replies are taken as they are read, and so in order with the updates that follow them.
        """
        has_history = room.code != PUBLIC_ISLAND

        def arrive(reply: Message) -> bool:
            snapshot = codec.read(reply, Snapshot)
            if has_history and snapshot.seq > room.seq:
                return False
            room._take_snapshot(snapshot)
            return True

        def fill_in(reply: Message) -> bool:
            before = room.seq
            for update in codec.read(reply, replies.HistoryPage).updates:
                room._take_update(codec.read_update(room.code, update))
            return room.seq > before

        while not await self._link.ask(requests.Watch(room.code), arrive):
            has_history = await self._link.ask(requests.History(room.code, room.seq), fill_in)
        if room.code not in self._rooms:  # a `leave` was on its way, and we have just undone it
            await self._link.ask(requests.Leave(room.code), dict)

    async def _share_again(self) -> None:
        """A server that has restarted listens on loopback only, and friends know just one port."""
        for request in self._shares:
            with suppress(Refusal):
                await self._ask(request, replies.Shared)

    async def _close(self) -> None:
        for room in list(self._rooms.values()):
            room._close(None)
        await self._link.close()
