"""Turns each message from a client into exactly one reply."""

import logging
import operator
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import Any, Literal

from msgspec import defstruct

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.requests import Act, Check, Create, Request
from fowlplay_server.limits import Limits
from fowlplay_server.net.handlers import HANDLERS
from fowlplay_server.net.handlers.devices import require_in_reach
from fowlplay_server.net.plugin import GamePlugin, Handler
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import InDoubt, NoLease, StorageError

log = logging.getLogger(__name__)

_BYTES_A_MESSAGE = 4096  # of a large reply, which counts as several against the rate


class Dispatcher:
    """Reads a request, applies the message rate, calls its handler and sends the reply."""

    def __init__(self, games: Sequence[GamePlugin]) -> None:
        handlers = [*HANDLERS, *(handler for game in games for handler in game.handlers)]
        self.handlers = {_tag(handler.request): handler for handler in handlers}
        self.shapes = {tag: _shape(each.request, games) for tag, each in self.handlers.items()}
        self.replies: Counter[str] = Counter()  # by error code, or "ok"

    async def answer(self, session: Session, data: bytes | str) -> None:
        id, is_in_rate = None, session.message_rate.spend(session.manager.clock.now())
        try:
            message = session.decode(data)
            id = codec.request_id(message)
            if not is_in_rate:
                raise too_fast(session.manager.limits)
            request = codec.read_request(message, self.shapes)
            handler = self.handlers[message["type"]]
            if not (session.greeted or handler.before_hello):
                raise Refusal(Code.HELLO_FIRST, "Say hello first.")
            if session.only_room:
                await require_in_reach(session, message["type"], request)
            await self.run(handler, session, request, id)
        except InDoubt as error:  # neither `ok` nor `error` would be true, so it has to ask again
            log.error("a connection was ended, with its request in doubt: %s", error)
            session.socket.disconnect()
        except Exception as error:
            self._refuse(session, id, as_refusal(error, session))
        session.socket.flush()

    async def run(
        self, handler: Handler, session: Session, request: Request, request_id: int | None
    ) -> None:
        """Calls the handler and sends its `ok`. A cluster overrides this to forward requests."""
        reply = await handler.reply(session, request)
        self.send_ok(session, codec.encode_ok(request_id, reply.body))
        if reply.then:
            reply.then()

    def _refuse(self, session: Session, request_id: int | None, refusal: Refusal) -> None:
        self.replies[refusal.code] += 1
        session.socket.send(codec.encode_error(request_id, refusal))

    def send_ok(self, session: Session, message: bytes) -> None:
        session.socket.hold(message)
        if len(message) > _BYTES_A_MESSAGE and not session.owner:  # who uses no network
            session.message_rate.charge(
                len(message) // _BYTES_A_MESSAGE, session.manager.clock.now()
            )
        self.replies["ok"] += 1


def too_fast(limits: Limits) -> Refusal:
    reason = f"Slow down: at most {limits.messages_per_second} messages a second."
    return Refusal(Code.RATE_LIMITED, reason, "messages_per_second")


def as_refusal(error: Exception, session: Session) -> Refusal:
    """Returns what the client is told of a handler's exception, and logs any that is a fault."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StorageError):
        if not isinstance(error, NoLease):
            log.error("a request was refused because of the database: %s", error)
        return Refusal(Code.UNAVAILABLE, "The server cannot save right now. Try again.")
    log.error("a request from player %s failed", session.player.id, exc_info=error)
    return Refusal(Code.INTERNAL, "The server made a mistake. Nothing has changed.")


def _tag(request: type[Request]) -> object:
    return request.__struct_config__.tag


def _shape(request: type[Request], games: Sequence[GamePlugin]) -> Any:
    """Returns the request's type, with the names or the actions of this server's games in it."""
    field: tuple[str, Any]
    if request is Create:
        field = "game", Literal[tuple(game.room.game for game in games)]
    elif request in (Act, Check):
        field = "action", reduce(operator.or_, (a for game in games for a in game.room.actions))
    else:
        return request
    return defstruct(request.__name__, [field], bases=(request,), tag=str(_tag(request)))
