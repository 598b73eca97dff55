"""Bytes in, exactly one reply out. Each kind of request has one function that answers it."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from fowlplay_protocol import codec, requests
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.net.answers import arriving, playing, social
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_ANSWERS: dict[type[requests.Request], Callable[[Session, Any], Awaitable[None]]] = {
    requests.Hello: arriving.hello,
    requests.Info: arriving.info,
    requests.Share: arriving.share,
    requests.Create: playing.create,
    requests.Join: playing.join,
    requests.AskRematch: playing.rematch,
    requests.Watch: playing.watch,
    requests.Peek: playing.peek,
    requests.Act: playing.act,
    requests.Check: playing.check,
    requests.Leave: playing.leave,
    requests.History: playing.history,
    requests.Hint: playing.hint,
    requests.Review: playing.review,
    requests.ListRooms: social.list_rooms,
    requests.FollowLobby: social.follow_lobby,
    requests.Queue: social.queue,
    requests.Unqueue: social.unqueue,
    requests.Say: social.say,
    requests.ReadChat: social.read_chat,
    requests.Mute: social.mute,
    requests.Leaderboard: social.leaderboard,
    requests.Record: social.record,
}


async def answer(session: Session, data: bytes | str) -> None:
    """A session's messages are answered one at a time, in the order they came."""
    session.begin_request()
    try:
        message = codec.decode(data)
        session.request_id = codec.request_id(message)
        request = codec.read_request(message)
        if not session.greeted and not isinstance(request, requests.Hello):
            raise Refusal(Code.HELLO_FIRST, "Say hello first.")
        await _ANSWERS[type(request)](session, request)
    except Refusal as refusal:
        session.refuse(refusal)
    except StorageError as error:
        log.error("a request was refused because of the database: %s", error)
        session.refuse(Refusal(Code.UNAVAILABLE, "The server cannot save right now. Try again."))
    except Exception:
        log.exception("a request from player %s failed", session.player.id)
        session.refuse(Refusal(Code.INTERNAL, "The server made a mistake. Nothing has changed."))
    session.line.release()
