"""Hands the server's pushes to whoever waits for them, and picks up again after a reconnect."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from fowlplay_client.library.compatibility import read_snapshot, read_update
from fowlplay_client.library.link import Link, Message
from fowlplay_client.library.room import Room
from fowlplay_protocol import codec, replies, requests
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code, Refusal


class Wish:
    """A request that the server forgets with the connection, such as a place in the queue."""

    def __init__(self, request: requests.Request, kinds: tuple[str, ...]) -> None:
        self.request, self.kinds = request, kinds
        self.inbox: asyncio.Queue[Message | Exception] = asyncio.Queue()

    async def answer(self) -> Message:
        """The next `ok` to it, or notice about it."""
        answer = await self.inbox.get()
        if isinstance(answer, Exception):
            raise answer
        return answer


class Following:
    def __init__(self, locate: Callable[[], Awaitable[str]], ca_file: Path | str | None) -> None:
        self.link = Link(locate, ca_file, self._on_push, self._on_link_change)
        self.wishes: list[Wish] = []
        self._rooms: dict[str, Room[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def enter(self, request: requests.Request, seated: bool = True) -> Room[Any]:
        """Makes a request whose `ok` is a snapshot, and follows that room."""
        return await self.link.ask(request, partial(self._follow, seated=seated))

    @contextmanager
    def wishing(
        self, request: requests.Request, kinds: tuple[str, ...], undo: requests.Request
    ) -> Iterator[Wish]:
        """Asks now and after every reconnect, and takes it back at the end."""
        self.wishes.append(wish := Wish(request, kinds))
        if self.link.connected or self.link.failure:
            self._start(partial(self._make, wish))
        try:
            yield wish
        finally:
            self.wishes.remove(wish)
            if self.link.connected and not any(w.kinds == kinds for w in self.wishes):
                self._start(partial(self._make, Wish(undo, ())))

    async def close(self) -> None:
        for room in list(self._rooms.values()):
            room._close(None)
        await self.link.close()

    def _follow(self, reply: Message, seated: bool) -> Room[Any]:
        snapshot = read_snapshot(reply)
        code = snapshot.room
        if room := self._rooms.get(code):
            room._take_snapshot(snapshot)
        else:
            room = Room(self.link, snapshot, None, lambda: self._rooms.pop(code, None))
            self._rooms[code] = room
        if seated:
            room.seat = snapshot.seat
        return room

    def _on_push(self, message: Message) -> None:
        code = message.get("room")
        room = self._rooms.get(code) if isinstance(code, str) else None
        if message.get("type") == "update" and room:
            try:
                update = read_update(room.code, message)
            except Refusal as refusal:  # this room cannot be followed, but the others can
                room._close(refusal)
                return
            room._take_update(update)
            if update.state.phase == "over" and room._chatting:  # the spectators can be heard now
                self._start(partial(self._quietly, room.load_chat))
        elif message.get("type") == "notice":
            if room:
                with suppress(Refusal):  # an unreadable notice is ignored, like an unknown one
                    room._take_notice(message)
            for wish in self.wishes:
                if message.get("kind") in wish.kinds:
                    wish.inbox.put_nowait(message)

    def _on_link_change(self) -> None:
        for task in self._tasks:
            task.cancel()
        for room in list(self._rooms.values()):
            if self.link.failure:
                room._close(self.link.failure)
            elif self.link.connected:
                self._start(partial(self._return_to, room))
            else:
                room._take_link(False)
        for wish in self.wishes:
            if self.link.failure:
                wish.inbox.put_nowait(self.link.failure)
            elif self.link.connected:
                self._start(partial(self._make, wish))

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        """For work that belongs to this connection, and is dropped with it."""

        async def run() -> None:
            await work()

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.discard)

    async def _make(self, wish: Wish) -> None:
        try:
            await self.link.ask(wish.request, wish.inbox.put_nowait)
        except (Refusal, ConnectionError) as error:
            wish.inbox.put_nowait(error)

    async def _quietly(self, work: Callable[[], Awaitable[object]]) -> None:
        with suppress(Refusal):
            await work()

    async def _return_to(self, room: Room[Any]) -> None:
        while True:
            try:
                await self._catch_up(room)
                break
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    room._close(refusal)
                    return
            await asyncio.sleep(1)
        if room._chatting:
            await self._quietly(room.load_chat)

    async def _catch_up(self, room: Room[Any]) -> None:
        """Subscribes first, so that no update can fall between the history and the snapshot.

        Replies are taken as they are read, and so in order with the updates that follow them.
        """
        has_history = room.code != PUBLIC_ISLAND

        def arrive(reply: Message) -> bool:
            snapshot = read_snapshot(reply)
            if has_history and snapshot.seq > room.seq:
                return False
            room._take_snapshot(snapshot)
            return True

        def fill_in(reply: Message) -> bool:
            before = room.seq
            for update in codec.read(reply, replies.HistoryPage).updates:
                room._take_update(read_update(room.code, update))
            return room.seq > before

        while not await self.link.ask(requests.Watch(room.code), arrive):
            has_history = await self.link.ask(requests.History(room.code, room.seq), fill_in)
        if room.code not in self._rooms:  # a `leave` was on its way, and we have just undone it
            await self.link.ask(requests.Leave(room.code), dict)
