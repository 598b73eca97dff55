"""Sends a client's request on to the node that owns its room, and tries again if the room moves.

Trying again is safe for the reason that it is for a client: the server recognises a repeat.
"""

import asyncio
import secrets
import time
from collections.abc import Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from fowlplay_protocol import requests
from fowlplay_protocol.codes import read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.clock import UNREAD_SECONDS
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.net.dispatcher import Dispatcher
from fowlplay_server.net.plugin import GamePlugin, Handler
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.storage.store import InDoubt, NotOwner, StorageError, WriteConflict

_RETRY_FOR_SECONDS = 8  # longer than a takeover
_SLOW_SECONDS = 30
_FAREWELLS = requests.Leave, requests.Unwatch
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 0.3


class ForwardingDispatcher(Dispatcher):
    """Runs each handler here first, and forwards the request if it raises `NotOwner`."""

    def __init__(self, games: Sequence[GamePlugin], manager: ClusterRoomManager) -> None:
        super().__init__(games)
        self.busy: set[int] = set()  # the sessions that wait for another node
        self.is_stopping = False
        self._manager = manager
        self._stood: WeakKeyDictionary[Session, float] = WeakKeyDictionary()

    async def run(
        self, handler: Handler, session: Session, request: requests.Request, request_id: int | None
    ) -> None:
        if isinstance(request, requests.Create | requests.Say) and request.key is None:
            request = replace(request, key=secrets.token_hex(8))
        give_up_at = time.monotonic() + _RETRY_FOR_SECONDS
        pause, in_doubt = _FIRST_PAUSE_SECONDS, False
        while True:
            try:
                return await self._try_once(handler, session, request, request_id)
            except StorageError as error:
                if self.is_stopping:  # its connection is about to close, and it will ask elsewhere
                    return None
                if isinstance(error, NotOwner) and _leads_to_child(request, error):
                    handler, request = self.handlers["join"], requests.Join(error.code)
                in_doubt |= isinstance(error, InDoubt) and not handler.read_only
                can_retry = in_doubt or isinstance(error, NotOwner | WriteConflict | InDoubt)
                if not can_retry or time.monotonic() > give_up_at:
                    if in_doubt == isinstance(error, InDoubt):
                        raise
                    raise (InDoubt if in_doubt else StorageError)(str(error)) from error
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _try_once(
        self, handler: Handler, session: Session, request: requests.Request, request_id: int | None
    ) -> None:
        manager = self._manager
        if isinstance(request, requests.Hello | requests.Challenge):
            manager.require_open()  # so that the client tries another node
        try:
            return await super().run(handler, session, request, request_id)
        except NotOwner as elsewhere:
            code, node = elsewhere.code, elsewhere.node
            if node is None or _leads_to_child(request, elsewhere):
                raise
            if not manager.rpc.bus.is_connected:  # unsent, it is sure to have done nothing
                raise
        command = messages.Command(
            id(session),
            session.player,
            session.address,
            session.has_space_for(code),
            session.socket.space(),
            request_id,
            _addressed(request, code),
            self._lag(session),
        )
        self.busy.add(id(session))
        try:
            read = partial(self._take_reply, handler, session, code, node)
            seconds = _SLOW_SECONDS if handler.slow else _RETRY_FOR_SECONDS
            await manager.rpc.ask(node, command, seconds, read)
        finally:
            self.busy.discard(id(session))

    def _lag(self, session: Session) -> float:
        """Returns the session's lag, and the delays on this node that the owner cannot see.

        Those are its stalls since the session's last command, and a busy loop at each of two hops.
        """
        clock = self._manager.clock
        stood = clock.stood()
        stalled, self._stood[session] = stood - self._stood.get(session, stood), stood
        return session.lag(clock.now()) + stalled + 2 * UNREAD_SECONDS

    def _take_reply(
        self,
        handler: Handler,
        session: Session,
        code: str,
        node: int,
        reply: messages.Done | messages.Refused | messages.Moved,
    ) -> None:
        """Passes the owner's reply on. It runs before the updates that follow that reply."""
        manager = self._manager
        if isinstance(reply, messages.Moved):
            code = reply.room or code
            if (audience := manager.audiences.get(code)) and audience.owner == node:
                audience.owner = None
            raise InDoubt("its owner failed") if reply.in_doubt else NotOwner(code, None)
        if isinstance(reply, messages.Refused):
            if reply.code == Code.UNAVAILABLE and not handler.slow:
                raise StorageError("the room's owner cannot write")
            raise Refusal(reply.code, reply.message, reply.limit)
        if not handler.read_only:
            session.socket.measure_lag()
        if reply.follows or handler.request in _FAREWELLS:
            session.socket.flush_room(code)
        self.send_ok(session, reply.ok)
        if reply.follows:
            code, seq, has_ended = reply.follows
            audience = manager.audiences[code]
            audience.has_ended |= has_ended
            audience.add_at(session, seq)
            if code in manager.rooms:  # it has come here meanwhile
                manager.change_audience(code, LiveRoom.update_presence)
            else:
                audience.owner = node
        elif handler.request in _FAREWELLS and code in session.rooms:
            manager.remove_viewer(session, code)


def _leads_to_child(request: requests.Request, elsewhere: NotOwner) -> bool:
    """Says whether the request's own room has allowed it, and all that is left is to join another.

    That is how a rematch goes when the two duels are on different nodes.
    """
    room = getattr(request, "room", None)
    return room is not None and read_code(room) != elsewhere.code


def _addressed(request: Any, code: str) -> Any:
    """Returns the request as the owner of that room needs it."""
    if isinstance(request, requests.Create):  # a repeat, so its options have been used
        return replace(request, options=None)
    return request if request.room == code else replace(request, room=code)
