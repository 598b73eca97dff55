"""A client's request is tried here, sent on to the room's owner, and kept at if it moves.

It is safe to try again for the reason that a client can: the server knows a repeat.
"""

import asyncio
import secrets
import time
from functools import partial
from typing import Any

from msgspec.structs import replace

from fowlplay_protocol import requests
from fowlplay_protocol.codes import read_code
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.net.handlers import playing
from fowlplay_server.net.service import Answer
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import Elsewhere, InDoubt, Overtaken, StorageError

_PATIENCE_SECONDS = 8  # a takeover, and some
_COACH_SECONDS = 30
_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 0.3

_COACHING = requests.Hint, requests.Review
_ONLY_LOOKING = (
    *(requests.Watch, requests.Peek, requests.Check, requests.History, requests.ReadChat),
    *_COACHING,
)


class Forwarding:
    def __init__(self, manager: ClusterRoomManager) -> None:
        self.busy: set[int] = set()  # the sessions that wait for another node
        self.is_stopping = False
        self._manager = manager

    async def carry_out(self, answer: Answer, session: Session, request: requests.Request) -> None:
        if isinstance(request, requests.Create | requests.Say) and request.key is None:
            request = replace(request, key=secrets.token_hex(8))
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        pause, in_doubt = _FIRST_PAUSE_SECONDS, False
        while True:
            try:
                return await self._try_once(answer, session, request)
            except StorageError as error:
                if self.is_stopping:  # its connection is about to close, and it will ask elsewhere
                    return None
                if isinstance(error, Elsewhere) and _needs_rematch_room(request, error):
                    answer, request = playing.join, requests.Join(error.code)
                in_doubt |= isinstance(error, InDoubt) and not isinstance(request, _ONLY_LOOKING)
                may_pass = in_doubt or isinstance(error, Elsewhere | Overtaken | InDoubt)
                if not may_pass or time.monotonic() > give_up_at:
                    if in_doubt == isinstance(error, InDoubt):
                        raise
                    raise (InDoubt if in_doubt else StorageError)(str(error)) from error
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    async def _try_once(self, answer: Answer, session: Session, request: requests.Request) -> None:
        manager = self._manager
        if isinstance(request, requests.Hello):  # so that the client tries another node
            manager.require_open()
        try:
            return await answer(session, request)
        except Elsewhere as elsewhere:
            code, node = elsewhere.code, elsewhere.node
            if node is None or _needs_rematch_room(request, elsewhere):
                raise
            if not manager.rpc.bus.is_connected:  # unsent, it is sure to have done nothing
                raise
        command = messages.Command(
            id(session),
            session.player,
            session.address,
            session.too_fast,
            session.has_space_for(code),
            session.line.space(),
            session.request_id,
            _addressed(request, code),
        )
        seconds = _COACH_SECONDS if isinstance(request, _COACHING) else _PATIENCE_SECONDS
        self.busy.add(id(session))
        try:
            read = partial(self._take_reply, session, request, code, node)
            await manager.rpc.ask(node, command, seconds, read)
        finally:
            self.busy.discard(id(session))

    def _take_reply(
        self,
        session: Session,
        request: requests.Request,
        code: str,
        node: int,
        reply: messages.Done | messages.Refused | messages.Moved,
    ) -> None:
        """It runs ahead of the updates that follow the reply."""
        manager = self._manager
        if isinstance(reply, messages.Moved):
            code = reply.room or code
            if (audience := manager.audiences.get(code)) and audience.owner == node:
                audience.owner = None
            raise InDoubt("its owner failed") if reply.in_doubt else Elsewhere(code, None)
        if isinstance(reply, messages.Refused):
            if reply.code == Code.UNAVAILABLE and not isinstance(request, _COACHING):
                raise StorageError("the room's owner cannot write")
            raise Refusal(reply.code, reply.message, reply.limit)
        session.send_ok(reply.ok, more_to_come=True)
        if reply.follows:
            code, seq, has_ended = reply.follows
            audience = manager.audiences[code]
            audience.has_ended |= has_ended
            audience.add_at(session, seq)
            if code in manager.rooms:  # it has come here meanwhile
                manager.change_audience(code, LiveRoom.attend)
            else:
                audience.owner = node
        elif isinstance(request, requests.Leave) and code in session.rooms:
            manager.remove_viewer(session, code)


def _needs_rematch_room(request: requests.Request, elsewhere: Elsewhere) -> bool:
    """Then the old duel has allowed the rematch, and all that is left is to join it."""
    return isinstance(request, requests.AskRematch) and read_code(request.room) != elsewhere.code


def _addressed(request: Any, code: str) -> Any:
    """The request as the owner of that room needs it."""
    if isinstance(request, requests.Create):  # a repeat, so its options have been used
        return replace(request, options=None)
    return request if request.room == code else replace(request, room=code)
