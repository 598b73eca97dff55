"""Routes the server's pushes to rooms and subscriptions, and renews both after a reconnect."""

import asyncio
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fowlplay_client.library.connection import Connection, Message, Server
from fowlplay_client.library.inbox import Inbox
from fowlplay_client.library.room import Room
from fowlplay_protocol import codec, replies, requests
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code, Refusal

_UNREAD_NOTICES = 100


class Subscription:
    """A request that the server forgets when the socket closes, such as a place in the queue."""

    def __init__(self, request: requests.Request, notice_kinds: tuple[str, ...] = ()) -> None:
        self.request, self.notice_kinds = request, notice_kinds
        self.inbox: Inbox[Message | Exception] = Inbox(_UNREAD_NOTICES)

    async def receive(self) -> Message:
        """Returns the next `ok` for the request, or the next notice of one of its kinds."""
        message = await self.inbox.get()
        if isinstance(message, Exception):
            raise message
        return message


class Subscriptions:
    """Everything that one connection is subscribed to: its rooms, the lobby and the queue."""

    def __init__(self, server: Server, ca_file: Path | str | None) -> None:
        self.connection = Connection(server, ca_file, self._on_push, self._on_connection_change)
        self.active: list[Subscription] = []
        self._rooms: dict[str, Room[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def enter(self, request: requests.Request) -> Room[Any]:
        """Sends a request that is answered with a snapshot, and follows that room."""

        def follow(reply: Message) -> Room[Any]:
            snapshot = codec.read_reply(reply, replies.Snapshot)
            if room := self._rooms.get(code := snapshot.room):
                room._on_snapshot(snapshot)
            else:
                room = Room(self.connection, snapshot, None, lambda: self._rooms.pop(code, None))
                self._rooms[code] = room
            if not isinstance(request, requests.Watch):
                room.seat = snapshot.seat
            return room

        return await self.connection.request_with(request, follow)

    @contextmanager
    def subscribe(
        self, request: requests.Request, kinds: tuple[str, ...], undo: requests.Request
    ) -> Iterator[Subscription]:
        """Sends `request` now and after every reconnect, and sends `undo` at the end."""
        self.active.append(subscription := Subscription(request, kinds))
        if self.connection.connected or self.connection.failure:
            self._start(self._send(subscription))
        try:
            yield subscription
        finally:
            self.active.remove(subscription)
            if self.connection.connected and all(s.notice_kinds != kinds for s in self.active):
                self._start(self._send(Subscription(undo)))

    async def close(self) -> None:
        for room in list(self._rooms.values()):
            room._close(None)
        await self.connection.close()

    def _on_push(self, message: Message) -> None:
        code = message.get("room")
        room = self._rooms.get(code) if isinstance(code, str) else None
        if message.get("type") == "update" and room:
            try:
                update = codec.read_update(room.code, message)
            except Refusal as refusal:  # this room cannot be followed, but the others can
                room._close(refusal)
                return
            room._on_update(update)
            if update.state.phase == "over":  # the players may now read the spectators' chat
                self._start(room._reload_chat())
        elif message.get("type") == "notice":
            if room:
                with suppress(Refusal):  # an unreadable notice is ignored, like an unknown one
                    room._on_notice(message)
                if message.get("kind") == "resumed":  # a notice of chat may have been missed
                    self._start(room._reload_chat())
            for subscription in self.active:
                if message.get("kind") in subscription.notice_kinds:
                    subscription.inbox.put(message)

    def _on_connection_change(self) -> None:
        for task in self._tasks:
            task.cancel()
        for room in list(self._rooms.values()):
            if self.connection.failure:
                room._close(self.connection.failure)
            elif self.connection.connected:
                self._start(self._rejoin(room))
            else:
                room._set_connected(False, time.monotonic())
        for subscription in self.active:
            if self.connection.failure:
                subscription.inbox.put(self.connection.failure)
            elif self.connection.connected:
                self._start(self._send(subscription))

    def _start(self, work: Coroutine[None, None, None]) -> None:
        """Starts a task that is cancelled when the socket closes."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _send(self, subscription: Subscription) -> None:
        try:
            await self.connection.request_with(subscription.request, subscription.inbox.put)
        except (Refusal, ConnectionError) as error:
            subscription.inbox.put(error)

    async def _rejoin(self, room: Room[Any]) -> None:
        while True:
            try:
                await self._catch_up(room)
                return await room._reload_chat()
            except Refusal as refusal:
                if refusal.code != Code.UNAVAILABLE:
                    return room._close(refusal)
            await asyncio.sleep(1)

    async def _catch_up(self, room: Room[Any]) -> None:
        """Watches the room again and fetches the updates that it missed.

        It watches first, so that no update can fall between the history and the snapshot.
        """
        has_history, send = room.code != PUBLIC_ISLAND, self.connection.request_with

        def apply_snapshot(reply: Message) -> bool:
            snapshot = codec.read_reply(reply, replies.Snapshot)
            if has_history and snapshot.seq > room.seq:
                return False
            room._on_snapshot(snapshot)
            return True

        def apply_history(reply: Message) -> bool:
            before = room.seq
            for update in codec.read(reply, replies.HistoryPage).updates:
                room._on_update(codec.read_update(room.code, update))
            return room.seq > before

        while not await send(requests.Watch(room.code, room.hidden), apply_snapshot):
            has_history = await send(requests.History(room.code, room.seq), apply_history)
        if room.code not in self._rooms:  # it was being left, and the `watch` has undone that
            await self.connection.request(requests.Unwatch(room.code), dict)
